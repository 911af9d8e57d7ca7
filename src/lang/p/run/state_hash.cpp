#include <algorithm>

#include "lang/p/run/random.h"
#include "lang/p/run/runner.h"

namespace assay::p {
namespace {

void add(std::uint64_t& hash, std::uint64_t word) { hash = mixed(hash + golden_gamma) ^ word; }
void add(std::uint64_t& hash, const void* address) {
  add(hash, std::bit_cast<std::uint64_t>(address));
}

}  // namespace

/// In the order of the items, and with the freed slots, since programs can see both.
void Runner::add_to_hash(const Value& value, bool keeps_holes, std::uint64_t& hash, int depth) {
  add(hash, std::uint64_t{value.permission} << 8 | static_cast<std::uint64_t>(value.tag));
  if (!value.has_object()) {
    add(hash, value.bits);
    return;
  }
  // What a temporary borrows is in a variable too, if it is still there at all.
  if (!value.is_owner) {
    return;
  }
  if (value.tag == Tag::String) {
    add(hash, std::hash<std::string_view>()(value.text()));
    return;
  }
  heap_.require_shallow(depth);
  add(hash, std::uint64_t{value.object().shape} << 32 | value.object().size);
  keeps_holes = keeps_holes && value.keeps_holes;
  for (const Value& item : value.items()) {
    add_to_hash(item, keeps_holes, hash, depth + 1);
  }
  if (const Value& holes = value.object().holes;
      keeps_holes && holes.has_object() && holes.object().size > 0) {
    add_to_hash(holes, false, hash, depth);
  }
}

void Runner::add_to_hash(const Machine& machine, std::uint64_t& hash) {
  const auto add_values = [&](std::span<const Value> values) {
    for (const Value& value : values) {
      add_to_hash(value, true, hash, 0);
    }
  };
  const auto add_message = [&](const Message& message) {
    add(hash, message.event);
    add_to_hash(message.payload, false, hash, 0);
  };
  add(hash, std::uint64_t{machine.interface} << 8 | static_cast<std::uint64_t>(machine.phase));
  if (machine.phase == Phase::Halted) {
    return;
  }
  add(hash, machine.state);
  add(hash, std::uint64_t{machine.has_idled});
  add_values(machine.fields);
  add_values({&machine.goto_payload, 1});
  add_message(machine.message);
  add_message(machine.passing);
  add(hash, machine.phase == Phase::Enqueue ? machine.target : 0);
  if (!machine.frames.empty() && machine.after != Phase::Poll) {
    add(hash, static_cast<std::uint64_t>(machine.after));
    add(hash, machine.next_state);
    add(hash, machine.with);
  }
  for (const Frame& frame : machine.frames) {
    add(hash, frame.at);
    add_values(
        std::span(machine.stack)
            .subspan(frame.base,
                     frame.function->origins[frame.at - frame.function->code.data()].second));
  }
  add(hash, machine.inbox.size() - machine.head);
  std::ranges::for_each(std::span(machine.inbox).subspan(machine.head), add_message);
}

std::uint64_t Runner::state_hash(Decision::Kind at) {
  std::uint64_t hash = at == Decision::Kind::Machine ? 0 : current_;
  for (const auto& machine : std::span(machines_).subspan(1, machine_count_ - 1)) {
    add_to_hash(*machine, hash);
  }
  for (const Machine& monitor : monitors_) {
    add_to_hash(monitor, hash);
  }
  return mixed(hash);
}

}  // namespace assay::p
