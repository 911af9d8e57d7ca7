#include "port/compare/excerpt.h"

#include <fmt/ranges.h>

#include <deque>

namespace assay::port {
namespace {

using trace::Event;
using trace::Leaf;

/// Those that are open at `first`, and those entered from then to `last`. It reads on for the
/// outputs of those entered from `awaited_from`.
std::vector<Invocation> calls_between(const Stream& stream, std::uint64_t first, std::uint64_t last,
                                      std::uint64_t awaited_from) {
  std::vector<Invocation> calls;
  // For each open call, its place in `calls`, if it has one.
  std::vector<std::optional<std::size_t>> open;
  std::size_t kept = 0;
  std::size_t awaited = 0;
  std::uint64_t time = 0;
  trace::EventReader events = stream.events();
  for (const Event* event = nullptr;
       (time < last || awaited > 0) && (event = events.next()) != nullptr;) {
    ++time;
    if (event->kind == Event::Kind::Entered) {
      open.push_back(time <= last ? std::optional(kept) : std::nullopt);
      if (time <= last) {
        Invocation& call = kept++ < calls.size() ? calls[kept - 1] : calls.emplace_back();
        call.function = &events.catalogue().functions[event->function];
        call.depth = event->depth;
        call.entered = time;
        call.has_returned = false;
        call.outputs.clear();
        call.inputs.assign(event->values.begin(), event->values.end());
        awaited += time >= awaited_from ? 1 : 0;
      }
    } else if (event->kind != Event::Kind::Printed) {
      if (const auto place = open.back()) {
        Invocation& call = calls[*place];
        call.outputs.assign(event->values.begin(), event->values.end());
        call.has_returned = event->kind == Event::Kind::Returned;
        awaited -= static_cast<std::size_t>(call.entered >= awaited_from);
        kept -= static_cast<std::size_t>(time < first);
      }
      open.pop_back();
    }
  }
  calls.resize(kept);
  return calls;
}

/// A present pointer, or a variant with data, is told by the values behind it.
bool is_implied(std::span<const Leaf> leaves, const Leaf& leaf, std::span<const Value> values) {
  return (leaf.kind == Leaf::Kind::Presence || leaf.kind == Leaf::Kind::Choice) &&
         std::ranges::any_of(leaves, [&](const Leaf& other) {
           const bool is_behind =
               other.path.starts_with(leaf.path) &&
               (other.path.size() == leaf.path.size()
                    ? other.depth > leaf.depth
                    : other.path[leaf.path.size()] == '.' || other.path[leaf.path.size()] == '[');
           return is_behind && values[other.index] != absent;
         });
}

template <typename Wanted>
std::string show_leaves(std::span<const Leaf> leaves, std::span<const Value> values,
                        const Wanted& wanted) {
  constexpr std::size_t most_shown = 10;
  std::vector<std::string> shown;
  for (const Leaf& leaf : values.empty() ? leaves.first(0) : leaves) {
    if (values[leaf.index] == absent || !wanted(leaf) || is_implied(leaves, leaf, values)) {
      continue;
    }
    if (shown.size() == most_shown) {
      shown.emplace_back("...");
      break;
    }
    shown.push_back(leaf.path == "result"
                        ? show_value(leaf, values)
                        : fmt::format("{} = {}", leaf.path, show_value(leaf, values)));
  }
  return fmt::to_string(fmt::join(shown, ", "));
}

}  // namespace

std::vector<Invocation> path_to(const Stream& stream, std::uint64_t time) {
  return time == 0 ? std::vector<Invocation>() : calls_between(stream, time, time, time);
}

std::string show_call(const trace::Function& function, std::span<const Value> inputs) {
  return fmt::format("{}({})", function.name,
                     show_leaves(function.inputs, inputs, [](const Leaf&) { return true; }));
}

std::string show_return(const trace::Function& function, std::span<const Value> inputs,
                        std::span<const Value> outputs) {
  const auto has_changed = [&](const Leaf& leaf) {
    const auto before = std::ranges::find(function.inputs, leaf.slot, &Leaf::slot);
    return leaf.root != Leaf::Root::Result &&
           (before == function.inputs.end() ||
            show_value(*before, inputs) != show_value(leaf, outputs));
  };
  const std::string result = show_leaves(
      function.outputs, outputs, [](const Leaf& leaf) { return leaf.root == Leaf::Root::Result; });
  const std::string changes = show_leaves(function.outputs, outputs, has_changed);
  return fmt::format("{}{}{}", result,
                     changes.empty()  ? ""
                     : result.empty() ? "now "
                                      : "; now ",
                     changes);
}

std::vector<AlignedRow> rows_around(const Flow& flow, std::span<const Pair> pairs,
                                    std::uint64_t time) {
  constexpr std::uint64_t before = 300;
  constexpr std::uint64_t after = 80;
  const std::uint64_t first = time - std::min(time, before);
  std::vector<Invocation> rust_calls = calls_between(flow.rust, first, time + after, 0);
  // By Rust time.

  std::map<std::uint64_t, std::uint64_t> matches;
  std::uint64_t c_time = 0;
  align(
      flow, pairs,
      [&](std::uint64_t c, std::uint64_t rust) {
        c_time = rust <= time ? c : c_time;
        if (std::ranges::binary_search(rust_calls, rust, {}, &Invocation::entered)) {
          matches.emplace(rust, c);
        }
      },
      time + after);
  const auto near = matches.lower_bound(first);
  const std::uint64_t c_first = near == matches.end()
                                    ? c_time
                                    : std::max(near->second, c_time - std::min(c_time, 4 * before));
  std::deque<Invocation> c;
  std::ranges::move(calls_between(flow.c, first == 0 ? 0 : c_first, c_time + 2 * after, 0),
                    std::back_inserter(c));
  std::vector<AlignedRow> rows;
  for (Invocation& call : rust_calls) {
    const auto match = matches.find(call.entered);
    for (; match != matches.end() && !c.empty() && c.front().entered < match->second;
         c.pop_front()) {
      rows.push_back({std::move(c.front())});
    }
    rows.push_back({std::nullopt, std::move(call)});
    if (match != matches.end() && !c.empty() && c.front().entered == match->second) {
      rows.back().c = std::move(c.front());
      c.pop_front();
    }
  }
  for (Invocation& call : c) {
    rows.push_back({std::move(call)});
  }
  return rows;
}

}  // namespace assay::port
