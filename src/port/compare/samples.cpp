#include "port/compare/samples.h"

#include <bit>

namespace assay::port {
namespace {

using Kind = trace::Event::Kind;

constexpr std::size_t most_flows_of_a_kind = 40;
constexpr std::uint64_t most_events = 1'500'000;
constexpr std::uint64_t first_samples = 64;
constexpr std::size_t most_values = 6'000'000;

/// Past the first few, 16 for each doubling.
bool is_sampled(std::uint64_t ordinal) {
  return ordinal < first_samples ||
         std::countr_zero(ordinal) + 5 >= static_cast<int>(std::bit_width(ordinal));
}

void add_marks(std::span<const Column> columns, std::span<const Value> values,
               std::vector<Value>& marks) {
  for (const Column& column : columns) {
    const Value value = canonical(column, column.in(values));
    if (value != absent && value > 1 && column.kind != Column::Kind::Class) {
      marks.push_back(value);
    }
  }
  std::ranges::sort(marks);
  marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
}

/// False if there are more events than were read.
bool read_stream(const Stream& stream, std::size_t flow, std::size_t budget,
                 std::vector<Profile>& profiles) {
  constexpr std::size_t unsampled = ~std::size_t{0};
  std::vector<Calls*> calls(profiles.size());
  std::vector<std::pair<std::uint32_t, std::size_t>> open;
  std::uint64_t seen = 0;
  std::size_t kept = 0;
  for (trace::EventReader events = stream.events(); const trace::Event* event = events.next();) {
    if (++seen > most_events) {
      for (const auto& [function, sample] : open | std::views::reverse) {
        if (sample != unsampled) {
          calls[function]->samples.erase(calls[function]->samples.begin() + sample);
        }
      }
      return false;
    }
    if (event->kind == Kind::Printed) {
      continue;
    }
    Profile& profile = profiles[event->function];
    Calls*& own = calls[event->function];
    own = own != nullptr ? own : &profile.flows[flow];
    if (event->kind == Kind::Entered) {
      const bool is_kept = is_sampled(own->count) && (kept < budget || own->count < 4);

      open.emplace_back(event->function, is_kept ? own->samples.size() : unsampled);
      if (is_kept) {
        Sample& sample = own->samples.emplace_back(
            Sample{own->count, seen, 0, {event->values.begin(), event->values.end()}});
        add_marks(profile.inputs, sample.inputs, sample.marks);
        kept += 16 + 2 * sample.inputs.size();
      }
      ++own->count;
      continue;
    }
    if (open.back().second != unsampled) {
      Sample& sample = own->samples[open.back().second];
      sample.outputs.assign(event->values.begin(), event->values.end());
      sample.ended = seen;
      sample.has_returned = event->kind == Kind::Returned;
      add_marks(profile.outputs, sample.outputs, sample.marks);
      kept += sample.outputs.size();
    }
    open.pop_back();
  }
  return stream.run->head.gaps == 0;
}

std::vector<Profile> profiles_of(const trace::Catalogue& catalogue) {
  std::vector<Profile> profiles;
  profiles.reserve(catalogue.functions.size());
  for (const trace::Function& function : catalogue.functions) {
    profiles.push_back({&function, columns_of(function.inputs), columns_of(function.outputs)});
  }
  return profiles;
}

/// Those that reach something new come first, and then an even spread of the rest.
void choose(std::span<const Flow> flows, bool Flow::* is_wanted, std::vector<const Flow*>& chosen) {
  std::vector<const Flow*> rest;
  std::vector<bool> reached;
  std::size_t taken = 0;
  for (const Flow& flow : flows) {
    if (!(flow.*is_wanted)) {
      continue;
    }
    bool is_new = false;
    reached.resize(flow.rust.run->reached.size());
    for (std::size_t function = 0; function < reached.size(); ++function) {
      is_new |= flow.rust.run->reached[function] && !reached[function];
      reached[function] = reached[function] || flow.rust.run->reached[function];
    }
    is_new &= taken < most_flows_of_a_kind;
    taken += is_new ? 1 : 0;
    (is_new ? chosen : rest).push_back(&flow);
  }
  const std::size_t more = std::min(rest.size(), most_flows_of_a_kind - taken);
  for (std::size_t index = 0; index < more; ++index) {
    chosen.push_back(rest[index * rest.size() / more]);
  }
}

}  // namespace

std::uint64_t Profile::count_in(std::size_t flow) const {
  const auto found = flows.find(flow);
  return found == flows.end() ? 0 : found->second.count;
}

Survey survey(std::span<const Flow> flows, const trace::Catalogue& c,
              const trace::Catalogue& rust) {
  Survey found{.c = profiles_of(c), .rust = profiles_of(rust)};
  choose(flows, &Flow::is_clean, found.flows);
  choose(flows, &Flow::may_blame, found.flows);
  const std::size_t budget = most_values / std::max<std::size_t>(found.flows.size(), 1);
  for (std::size_t index = 0; index < found.flows.size(); ++index) {
    const bool is_c_whole = read_stream(found.flows[index]->c, index, budget, found.c);
    found.are_whole.push_back(read_stream(found.flows[index]->rust, index, budget, found.rust) &&
                              is_c_whole);
  }
  return found;
}

std::size_t shared_marks(const Sample& left, const Sample& right) {
  return std::ranges::count_if(
      left.marks, [&](Value mark) { return std::ranges::binary_search(right.marks, mark); });
}

}  // namespace assay::port
