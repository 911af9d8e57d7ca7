// Values and happenings as text. Values are printed as PChecker prints them.
#include "base/text.h"
#include "lang/p/run/runner.h"
#include "lang/p/text.h"

namespace assay::p {
namespace {

constexpr std::size_t longest_text = std::size_t{1} << 24;
constexpr std::size_t longest_shown = 400;

}  // namespace

std::string Runner::name_of(const Machine& machine) const {
  return machine.type->is_monitor
             ? std::string(machine.type->name.text())
             : fmt::format("{}({})", program_.interfaces[machine.interface].name, machine.id);
}

void Runner::append_text(const Value& value, std::string& out, int depth) {
  heap_.require_shallow(depth);
  if (out.size() > longest_text) {
    fail(Fate::Limit, "a string is past the limit of {} MiB", longest_text >> 20);
  }
  switch (value.tag) {
      // clang-format off
    case Tag::Null: return;
    case Tag::Bool: out += value.bits != 0 ? "True" : "False"; return;
    case Tag::Int: out += fmt::format_int(value.bits).c_str(); return;
    case Tag::Float: out += p::text_of(value.real()); return;
    case Tag::Event: out += value.bits == halt_event ? "PHalt" : program_.events[value.bits].name; return;
    case Tag::Machine: out += name_of(*machines_[value.bits]); return;
    case Tag::String: out += value.text(); return;
    default: break;
      // clang-format on
  }
  const std::span<Value> items = value.items();
  const bool is_tuple = value.tag <= Tag::NamedTuple;
  out += is_tuple ? '<' : '(';
  for (std::size_t at = 0; at < items.size(); at += stride_of(value)) {
    out += at > 0 && !is_tuple ? ", " : "";
    out += value.tag >= Tag::Set ? "<" : "";
    if (value.tag == Tag::NamedTuple) {
      (out += program_.shapes[value.object().shape][at]) += ':';
    }
    append_text(items[at], out, depth + 1);
    if (value.tag == Tag::Map) {
      append_text(items[at + 1], out += "->", depth + 1);
    }
    constexpr std::array endings{",", ", ", "", ">", ">"};
    out += endings.at(static_cast<std::size_t>(value.tag) - static_cast<std::size_t>(Tag::Tuple));
  }
  out += is_tuple ? '>' : ')';
}

/// For a message, so a value too large to print is no further fault.
std::string Runner::text_of(const Value& value) {
  std::string text;
  try {
    append_text(value, text, 0);
  } catch (const Fault& fault) {
    if (fault.fate != Fate::Limit) {
      throw;
    }
  }
  return shorten(text, longest_shown);
}

std::string Runner::text_of(const Message& message) {
  return fmt::format("{}{}{}", program_.events[message.event].name,
                     message.payload.tag == Tag::Null ? "" : " ", text_of(message.payload));
}

void Runner::log(Trace::Entry::Kind kind, const Machine& actor, const Machine* other,
                 std::string what, Span span) const {
  Trace& trace = *rules_.trace;
  trace.entries.push_back({kind, name_of(actor), other == nullptr ? "" : name_of(*other),
                           std::move(what), span.place()});
  if (trace.entries.size() > Trace::most_entries) {
    trace.entries.pop_front();
    ++trace.left_out;
  }
}

std::string describe(const Trace::Entry& entry) {
  // By kind. The arguments are the actor, the other machine and what.
  constexpr std::array<std::string_view, 11> patterns{"{0} creates {1} {2}",
                                                      "{0} -> {1}: {2}",
                                                      "{0} has halted, so {2} is dropped",
                                                      "{0} takes {2}",
                                                      "{0} raises {2}",
                                                      "{0} announces {2}",
                                                      "{0} enters {2}",
                                                      "{0} waits in a receive",
                                                      "{0} chooses {2}",
                                                      "{0} prints: {2}",
                                                      "{0} halts"};
  return std::string(
      trim(fmt::format(fmt::runtime(patterns.at(static_cast<std::size_t>(entry.kind))), entry.actor,
                       entry.other, entry.what)));
}

std::vector<report::Evidence> evidence_of(const Trace& trace) {
  constexpr std::size_t most_evidence = 60;
  std::vector<report::Evidence> lines;
  lines.reserve(trace.entries.size());
  for (const Trace::Entry& entry : trace.entries) {
    lines.push_back({describe(entry), entry.place});
  }
  if (lines.size() > most_evidence) {
    const std::size_t cut = lines.size() - most_evidence + 1;
    lines.erase(lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(cut) - 1);
    lines.front() = {
        fmt::format("after {} earlier ones, of which --json shows more:", cut + trace.left_out)};
  }
  return lines;
}

}  // namespace assay::p
