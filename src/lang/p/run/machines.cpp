// States, queues and monitors.
#include <algorithm>

#include "lang/p/run/runner.h"

namespace assay::p {
namespace {

using Logged = Trace::Entry::Kind;

}  // namespace

void Runner::advance(Machine& machine) {
  active_ = &machine;
  while (true) {
    switch (machine.phase) {
      case Phase::Enqueue:
      case Phase::Create:
      case Phase::Received:
        resume(machine);
        [[fallthrough]];
      case Phase::Run:
        execute(machine);
        if (!machine.frames.empty()) {
          return;
        }
        break;
      case Phase::Enter:
        enter(machine);
        break;
      case Phase::Handle:
        handle(machine);
        break;
      case Phase::Exit:
        begin(machine, machine.state->exit, Phase::With);
        break;
      case Phase::With:
        leave(machine);
        break;
      case Phase::Poll:
        heap_.release(std::exchange(machine.message, {}).payload);
        machine.phase = Phase::Dequeue;
        if (machine.type->is_monitor || machine.state->by_event[null_event] != 0) {
          return;
        }
        [[fallthrough]];
      case Phase::Dequeue:
        if (!dequeue(machine)) {
          return;
        }
        break;
      default:
        return;
    }
  }
}

/// Finishes the instruction at which the machine stopped.
void Runner::resume(Machine& machine) {
  Frame& frame = machine.frames.back();
  const Instruction& in = *frame.at;
  const Instruction* next = frame.at + 1;
  if (machine.phase == Phase::Enqueue) {
    enqueue(machine);
  } else if (machine.phase == Phase::Create) {
    const Value made =
        create(roles_[machine.interface].binding->links.at(in.b), machine.passing.payload);
    heap_.store(machine.stack[frame.base + index_of(in.a)], made);
    if (is_tracing()) {
      log(Logged::Create, machine, machines_[made.bits].get(), text_of(machine.passing.payload),
          machine.span());
    }
  } else {
    if (is_tracing()) {
      log(Logged::Take, machine, machines_[machine.passing.sender].get(), text_of(machine.passing),
          machine.span());
    }
    heap_.store(machine.stack[frame.base + index_of(in.a)], machine.passing.payload);
    next = frame.function->code.data() + *case_for(machine, machine.passing.event);
  }
  machine.passing = {};
  frame.at = next;
  machine.phase = Phase::Run;
}

void Runner::enter(Machine& machine) {
  meter_.spend();
  const State& state = *(machine.state = machine.next_state);
  machine.undeferred = machine.head;
  machine.temperature = state.is_cold ? 0 : machine.temperature;
  visit(state.site);
  if (is_tracing()) {
    log(Logged::Enter, machine, nullptr, std::string(state.name.text()), state.name);
  }
  begin(machine, state.entry, Phase::Poll);
}

void Runner::handle(Machine& machine) {
  meter_.spend();
  const Reaction& reaction = machine.state->on(machine.message.event);
  if (is_tracing() && (machine.message.sender != 0 || machine.message.event == null_event)) {
    log(Logged::Take, machine,
        machine.message.sender == 0 ? nullptr : machines_[machine.message.sender].get(),
        text_of(machine.message), reaction.span ? reaction.span : machine.state->name);
  }
  if (!reaction.takes()) {
    machine.phase = Phase::Poll;
    return;
  }
  if (reaction.kind != Reaction::Kind::Unhandled) {
    visit(reaction.site);
  }
  if (reaction.kind == Reaction::Kind::Do) {
    begin(machine, reaction.function, Phase::Poll);
    return;
  }
  machine.next_state = reaction.target;
  machine.with = reaction.function;
  machine.phase =
      machine.type->is_monitor && reaction.target == nullptr ? Phase::With : Phase::Exit;
}

void Runner::leave(Machine& machine) {
  if (machine.next_state != nullptr) {
    begin(machine, machine.with, Phase::Enter);
    return;
  }
  if (machine.message.event != halt_event || machine.type->is_monitor) {
    fail(Fate::UnhandledEvent, "the state {} cannot handle {}", machine.state->name,
         program_.events[machine.message.event].name);
  }
  if (is_tracing()) {
    log(Logged::Halt, machine, nullptr, {}, machine.span());
  }
  machine.phase = Phase::Halted;
  set_enabled(machine.id, false);
}

Runner::Message Runner::take_from_inbox(Machine& machine, std::size_t at) {
  std::vector<Message>& inbox = machine.inbox;
  const Message message = inbox[at];
  if (at - machine.head <= inbox.size() - at) {
    std::copy_backward(&inbox[machine.head], &inbox[at], &inbox[at] + 1);
    ++machine.head;
    machine.undeferred += machine.undeferred <= at ? 1 : 0;
  } else {
    inbox.erase(inbox.begin() + static_cast<std::ptrdiff_t>(at));
    machine.undeferred -= machine.undeferred > at ? 1 : 0;
  }
  if (machine.head * 2 >= inbox.size()) {
    inbox.erase(inbox.begin(), inbox.begin() + static_cast<std::ptrdiff_t>(machine.head));
    machine.undeferred -= std::exchange(machine.head, 0);
  }
  return message;
}

bool Runner::dequeue(Machine& machine) {
  machine.phase = Phase::Handle;
  while (machine.undeferred < machine.inbox.size()) {
    const Reaction& reaction = machine.state->on(machine.inbox[machine.undeferred].event);
    if (reaction.takes()) {
      machine.message = take_from_inbox(machine, machine.undeferred);
      return std::exchange(machine.has_idled, false);
    }
    meter_.spend();
    if (reaction.kind == Reaction::Kind::Defer) {
      ++machine.undeferred;
    } else {
      heap_.release(take_from_inbox(machine, machine.undeferred).payload);
    }
  }
  if (machine.state->by_event[null_event] == 0) {
    machine.phase = Phase::Idle;
    machine.has_idled = true;
    set_enabled(machine.id, false);
  }
  return false;
}

void Runner::begin(Machine& machine, const Function* handler, Phase after) {
  if (handler == nullptr) {
    machine.phase = after;
    return;
  }
  machine.phase = Phase::Run;
  machine.after = after;
  Value* registers = push_frame(machine, *handler);
  if (handler->parameters.empty()) {
    return;
  }
  // In PChecker, the payload of a `goto` waits for the next anonymous handler that takes one.
  const bool has_waited = handler->is_anonymous && machine.goto_payload.tag != Tag::Null;
  registers[0] =
      has_waited ? std::exchange(machine.goto_payload, {}) : Heap::copy(machine.message.payload);
  if (!can_be(registers[0], handler->payload_tag)) {
    throw Fault(
        Fate::RunTimeError,
        fmt::format("in {}, a handler that takes `{}` is given `{}`{}", name_of(machine),
                    describe(handler->parameters[0]),
                    registers[0].tag == Tag::Null ? "null" : text_of(registers[0]),
                    machine.goto_payload.tag == Tag::Null
                        ? ""
                        : "; PChecker gives the payload of a `goto` only to an anonymous `entry`"),
        handler->name);
  }
}

void Runner::abandon_handler(Machine& machine, Phase phase, Message message) {
  if (machine.after != Phase::Poll) {
    fail(Fate::RunTimeError, "a `receive` takes `halt` while the machine is leaving its state");
  }
  while (!machine.frames.empty()) {
    pop_frame(machine);
  }
  heap_.release(std::exchange(machine.message, message).payload);
  machine.phase = phase;
}

void Runner::announce(Machine& sender, const Message& message) {
  if (rules_.observer != nullptr && !rules_.observer->see(message.event, message.payload)) {
    throw Fault(Fate::CutOff);
  }
  const auto tell = [&](std::span<Machine* const> monitors) {
    for (Machine* monitor : monitors) {
      if (monitor->phase != Phase::Halted) {
        monitor->message = {Heap::copy(message.payload), message.event};
        monitor->phase = Phase::Handle;
        watch(*monitor);
      }
    }
  };
  tell(guests_[message.event]);
  tell(roles_[sender.interface].watchers[message.event]);
  active_ = &sender;
}

void Runner::send(Machine& sender, const Value& target, Message message) {
  const std::string_view name = program_.events[message.event].name;
  if (target.tag == Tag::Null) {
    fail(Fate::RunTimeError, "{} is sent to a null machine", name);
  }
  if (sender.type->sends != all_events &&
      !program_.permissions[sender.type->sends][message.event]) {
    fail(Fate::RunTimeError, "{} is sent, but is not in the machine's `sends`", name);
  }
  if (target.permission != all_events && !program_.permissions[target.permission][message.event]) {
    fail(Fate::RunTimeError, "{} is sent to {}, through a reference that does not receive it", name,
         text_of(target));
  }
  sender.target = static_cast<std::uint32_t>(target.bits);
  sender.passing = message;
  sender.phase = Phase::Enqueue;
  if (is_tracing()) {
    log(Logged::Send, sender, machines_[sender.target].get(), text_of(message), sender.span());
  }
  announce(sender, message);
}

void Runner::enqueue(Machine& sender) {
  Machine& target = *machines_[sender.target];
  const Message& message = sender.passing;
  if (target.phase == Phase::Halted) {
    if (is_tracing()) {
      log(Logged::Drop, target, &sender, text_of(message), sender.span());
    }
    heap_.release(message.payload);
    return;
  }
  if (target.phase == Phase::Waiting && case_for(target, message.event) != nullptr) {
    target.passing = message;
    target.phase = Phase::Received;
    set_enabled(target.id, true);
    return;
  }
  target.inbox.push_back(message);
  if (target.inbox.size() > target.most_messages) {
    ++target.most_messages;
    heap_.charge(sizeof(Message));
  }
  if (target.inbox.size() - target.head > longest_queue) {
    target.flooded_by = sender.span();
  }
  if (target.phase == Phase::Idle && target.state->on(message.event).takes()) {
    target.phase = Phase::Dequeue;
    set_enabled(target.id, true);
  }
}

const std::uint32_t* Runner::case_for(const Machine& machine, std::uint32_t event) {
  const std::span<const std::uint32_t> table =
      machine.frames.back().function->list(machine.frames.back().at->b);
  for (std::size_t at = 0; at < table.size(); at += 2) {
    if (table[at] == event) {
      return &table[at + 1];
    }
  }
  return nullptr;
}

void Runner::receive(Machine& machine) {
  for (std::size_t at = machine.head; at < machine.inbox.size(); ++at) {
    if (case_for(machine, machine.inbox[at].event) != nullptr) {
      machine.passing = take_from_inbox(machine, at);
      machine.phase = Phase::Received;
      return;
    }
    meter_.spend();
  }
  if (is_tracing()) {
    log(Logged::Wait, machine, nullptr, {}, machine.span());
  }
  machine.phase = Phase::Waiting;
  set_enabled(machine.id, false);
}

}  // namespace assay::p
