// The scheduler's side of a run.
#include "lang/p/run/runner.h"

#include <algorithm>

namespace assay::p {

Runner::Runner(const Program& program, const Test& test, std::size_t memory,
               Clock::time_point deadline, std::span<const MachineType* const> guests)
    : program_(program),
      test_(test),
      meter_(deadline),
      heap_(meter_, memory),
      constants_(program.constants),
      roles_(program.interfaces.size()),
      monitors_(guests.size() + test.monitors.size()),
      guests_(program.events.size()),
      first_visits_(program.sites.size(), never) {
  for (const auto& [constant, value] : test.arguments) {
    constants_[constant] = value;
  }
  const auto subscribe = [](Machine& monitor, std::vector<std::vector<Machine*>>& by_event) {
    const EventSet& seen = monitor.type->observes;
    for (std::size_t event = seen.find_first(); event != EventSet::npos;
         event = seen.find_next(event)) {
      by_event[event].push_back(&monitor);
    }
  };
  for (std::size_t at = 0; at < monitors_.size(); ++at) {
    Machine& monitor = monitors_[at];
    monitor.is_guest = at < guests.size();
    monitor.type = monitor.is_guest ? guests[at] : test.monitors[at - guests.size()];
    if (monitor.is_guest) {
      subscribe(monitor, guests_);
    }
    if (std::ranges::any_of(monitor.type->states, &State::is_hot)) {
      heatable_.push_back(&monitor);
    }
  }
  const std::span<Machine> own = std::span(monitors_).subspan(guests.size());
  for (const auto& [interface, binding] : *test.bindings) {
    Role& role =
        roles_[interface] = {&binding, std::vector<std::vector<Machine*>>(program.events.size())};
    for (const MachineType* monitor : binding.monitors) {
      subscribe(*std::ranges::find(own, monitor, &Machine::type), role.watchers);
    }
  }
  machines_.push_back(std::make_unique<Machine>());
}

Span Runner::Machine::span() const {
  if (frames.empty()) {
    return state == nullptr ? type->name : state->name;
  }
  return frames.back()
      .function->origins[frames.back().at - frames.back().function->code.data()]
      .first;
}

Ending Runner::run(Chooser& chooser, const Rules& rules, std::uint64_t number) {
  chooser_ = &chooser;
  rules_ = rules;
  number_ = number;
  try {
    start();
    const Fate fate = schedule();
    return {.fate = fate, .steps = steps_};
  } catch (Fault& fault) {
    return ending_of(fault);
  }
}

Ending Runner::ending_of(Fault& fault) const {
  const Span span = fault.span ? fault.span : active_ != nullptr ? active_->span() : test_.span;
  const bool has_actor = is_bug(fault.fate) && !fault.span && active_ != nullptr;
  return {fault.fate,
          has_actor ? fmt::format("in {}, {}", name_of(*active_), fault.message)
                    : std::move(fault.message),
          span, steps_};
}

void Runner::retire(const MachineType* monitor) {
  for (Machine& one : monitors_) {
    one.is_retired |= one.type == monitor;
  }
}

void Runner::blame(Machine& monitor, Fault fault) {
  if (fault.fate == Fate::OutOfTime || (!monitor.is_guest && !rules_.spares_monitors)) {
    throw fault;
  }
  breaches_.push_back({monitor.type, ending_of(fault)});
  monitor.phase = Phase::Halted;
  if (fault.fate == Fate::Limit) {
    monitor.is_retired = true;
    throw Fault(Fate::Dropped);
  }
}

void Runner::watch(Machine& monitor) {
  try {
    advance(monitor);
  } catch (Fault& fault) {
    blame(monitor, std::move(fault));
  }
}

void Runner::start() {
  heap_.reset();
  steps_ = current_ = 0;
  machine_count_ = 1;
  enabled_.assign(1, 0);
  active_ = nullptr;
  meter_.begin_step();
  breaches_.clear();
  for (Machine& monitor : monitors_) {
    if (monitor.is_retired) {
      monitor.phase = Phase::Halted;
    } else {
      initialise(monitor, *monitor.type);
      watch(monitor);
    }
  }
}

Fate Runner::schedule() {
  while (count_step()) {
    if (enabled_.empty()) {
      check_end();
      return Fate::Finished;
    }
    const std::uint32_t next = chooser_->machine(*this);
    if (next == Chooser::drop) {
      return Fate::Dropped;
    }
    ++steps_;
    current_ = next;
    if (rules_.decisions != nullptr) {
      rules_.decisions->push_back({Decision::Kind::Machine, next});
    }
    if (next != 0) {
      advance(*machines_[next]);
    } else {
      create(test_.main, {});
      set_enabled(0, false);
    }
  }
  return Fate::CutOff;
}

bool Runner::count_step() {
  meter_.begin_step();
  if (steps_ >= rules_.most_steps) [[unlikely]] {
    check_bound();
    return false;
  }
  for (Machine* monitor : heatable_) {
    if (monitor->is_hot() && ++monitor->temperature > rules_.most_temperature &&
        rules_.most_temperature > 0) {
      blame(
          *monitor,
          Fault(Fate::HotTooLong,
                fmt::format(
                    "liveness: {} is in the hot state {}, and has been hot for more than {} steps",
                    monitor->type->name, monitor->state->name, rules_.most_temperature),
                monitor->state->name));
    }
  }
  return true;
}

std::uint32_t Runner::decide(std::uint32_t count, Decision::Kind kind) {
  if (!count_step()) {
    throw Fault(Fate::CutOff);
  }
  const std::uint32_t choice = chooser_->number(*this, count, kind);
  if (choice == Chooser::drop) {
    throw Fault(Fate::Dropped);
  }
  ++steps_;
  if (rules_.decisions != nullptr) {
    rules_.decisions->push_back({kind, choice});
  }
  return choice;
}

void Runner::check_bound() {
  for (const auto& machine : std::span(machines_).subspan(1, machine_count_ - 1)) {
    if (const std::size_t length = machine->inbox.size() - machine->head;
        rules_.is_fair && length > longest_queue && machine->phase != Phase::Halted) {
      throw Fault(Fate::Limit,
                  fmt::format("this send keeps filling the queue of {}: at the step bound it holds "
                              "{} events, past the limit of {}",
                              name_of(*machine), length, longest_queue),
                  machine->flooded_by);
    }
  }
  if (rules_.fails_at_bound) {
    throw Fault(Fate::Limit,
                fmt::format("a schedule reached the bound of {} steps", rules_.most_steps),
                test_.span);
  }
}

void Runner::check_end() {
  constexpr std::size_t most_named = 10;
  std::vector<std::string> blocked;
  Span where;
  for (const auto& machine : std::span(machines_).subspan(1, machine_count_ - 1)) {
    if (machine->phase == Phase::Waiting && blocked.size() < most_named) {
      where = where ? where : machine->span();
      blocked.push_back(name_of(*machine));
    }
  }
  if (where) {
    throw Fault(Fate::Deadlock,
                fmt::format("deadlock: no machine can run, and a `receive` still blocks {}",
                            fmt::join(blocked, ", ")),
                where);
  }
  for (Machine* monitor : heatable_) {
    if (monitor->is_hot()) {
      blame(*monitor, Fault(Fate::HotAtEnd,
                            fmt::format("liveness: the run ends with {} in the hot state {}",
                                        monitor->type->name, monitor->state->name),
                            monitor->state->name));
    }
  }
}

void Runner::initialise(Machine& machine, const MachineType& type) {
  machine.phase = Phase::Enter;
  machine.has_idled = false;
  machine.type = &type;
  machine.state = nullptr;
  machine.next_state = type.start;
  machine.message = machine.passing = {};
  machine.goto_payload = {};
  machine.temperature = machine.head = machine.undeferred = 0;
  machine.most_cells = machine.most_messages = 0;
  machine.fields = type.fields;
  machine.frames.clear();
  machine.inbox.clear();
}

Value Runner::create(std::uint32_t interface, Value payload) {
  const MachineType& type = *roles_[interface].binding->machine;
  heap_.charge(sizeof(Machine) + type.fields.size() * sizeof(Value));
  if (machine_count_ == machines_.size()) {
    machines_.push_back(std::make_unique<Machine>());
  }
  Machine& machine = *machines_[machine_count_];
  initialise(machine, type);
  machine.id = machine_count_++;
  machine.interface = interface;
  machine.message.payload = payload;
  machine.fields[0] = {.bits = machine.id, .permission = type.receives, .tag = Tag::Machine};
  enabled_.push_back(machine.id);
  return {.bits = machine.id,
          .permission = program_.interfaces[interface].type->index,
          .tag = Tag::Machine};
}

void Runner::set_enabled(std::uint32_t id, bool is_enabled) {
  const auto at = std::ranges::lower_bound(enabled_, id);
  if (is_enabled) {
    enabled_.insert(at, id);
  } else {
    enabled_.erase(at);
  }
}

}  // namespace assay::p
