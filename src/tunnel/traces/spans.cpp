// Makes each span a sample of some unit, and each parent and child a call.
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "tunnel/graph/graph.h"
#include "tunnel/traces/otlp.h"
#include "tunnel/traces/traces.h"

namespace assay::tunnel {
namespace {

constexpr long double nanoseconds = 1e9L;
/// A parent and its child are matched if fewer spans than this lie between them.
constexpr std::size_t span_window = 200'000;

/// OpenTelemetry's own attributes say where and how, not what was computed.
bool is_conventional(std::string_view key) {
  return contains(key, ".") &&
         source::is_among(source::split_head(key).first,
                          {"client", "code", "db", "exception", "faas", "grpc", "host", "http",
                           "messaging", "net", "network", "otel", "peer", "process", "rpc",
                           "sampler", "server", "thread", "url"});
}

/// Money is often sent as text, to keep its digits.
double number_in(const std::string& text, std::string_view key, const std::string& file, int line) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (*end != 0) {
    throw Error("{}:{}: expected a number for `{}`, not `{}`", file, line, key, shorten(text, 40));
  }
  return value;
}

/// Forgets its older half when it is full.
template <typename Value>
class Recent {
 public:
  Value* find(std::uint64_t key) {
    for (auto* map : {&newer_, &older_}) {
      if (const auto found = map->find(key); found != map->end()) {
        return &found->second;
      }
    }
    return nullptr;
  }

  Value& operator[](std::uint64_t key) {
    if (Value* known = find(key)) {
      return *known;
    }
    if (newer_.size() >= span_window) {
      older_ = std::exchange(newer_, {});
    }
    return newer_[key];
  }

 private:
  boost::unordered_flat_map<std::uint64_t, Value> newer_;
  boost::unordered_flat_map<std::uint64_t, Value> older_;
};

class Collector {
 public:
  Collector(const Reading& reading, Traces& traces)
      : reading_(reading),
        traces_(traces),
        unseen_(reading.spans.state.begin(), reading.spans.state.end()) {}

  void add(const std::string& file, const OtlpSpan& span, const Attributes& resource) {
    const auto time = static_cast<double>(span.start / nanoseconds);
    if (!std::isfinite(time) || time <= 0) {
      throw Error("{}:{}: the span has no startTimeUnixNano", file, span.line);
    }
    auto& [unit, tracks] = *units_.try_emplace(unit_of(span, resource)).first;
    note_calls(span, &unit);
    std::string shape = read_state(file, span);
    if (state_.empty()) {
      state_.push_back(static_cast<double>(std::max(span.end - span.start, 0.0L) / nanoseconds));
    }
    if (!std::ranges::all_of(state_, [](double value) { return std::isfinite(value); })) {
      throw Error("{}:{}: NaN and infinity cannot be measured", file, span.line);
    }
    auto track = tracks.find(shape);
    if (track == tracks.end()) {
      track = tracks.emplace(std::move(shape), reading_.start_track(unit, traces_)).first;
    }
    track->second.add(time, state_, file, span.line);
  }

  /// Of a unit's spans, those with its commonest set of attributes are kept.
  void finish() {
    // Otherwise a misspelt name would have durations checked in its place.
    if (!units_.empty() && !unseen_.empty()) {
      throw Error("no span in {} has a number for `{}`, which `state` under [tunnel.otlp] names",
                  traces_.path.string(), *unseen_.begin());
    }
    for (auto& [unit, tracks] : units_) {
      auto& [shape, kept] = *std::ranges::max_element(
          tracks, {}, [](const auto& row) { return row.first.empty() ? 0 : row.second.size(); });
      std::size_t others = 0;
      std::ranges::for_each(tracks, [&](const auto& row) { others += row.second.size(); });
      others -= kept.size();
      traces_.findings.push_back(
          {"span-state", report::Level::Note,
           fmt::format(
               "the state of {} is {}{}", unit,
               shape.empty() ? "how long its spans took, since they have no numbers" : shape,
               others == 0
                   ? ""
                   : fmt::format("; left out: {} with other attributes", count_of(others, "span"))),
           kept.first().place});
      if (shape.empty()) {
        traces_.timed_units.insert(unit);
      }
      kept.flush();
      traces_.tracks.push_back(std::move(kept));
    }
    for (const auto& [caller, callee] : calls_) {
      traces_.calls.emplace(*caller, *callee);
    }
  }

 private:
  using Name = const std::string*;

  std::string unit_of(const OtlpSpan& span, const Attributes& resource) const {
    const auto text_of = [&](std::string_view key) {
      const auto own = span.attributes.find(key);
      const auto shared = resource.find(key);
      return own != span.attributes.end() ? own->second.text
             : shared != resource.end()   ? shared->second.text
                                          : "";
    };
    const std::string& chosen = reading_.spans.unit;
    if (const std::string named = text_of(chosen.empty() ? "assay.unit" : chosen); !named.empty()) {
      return named;
    }
    const std::string service = text_of("service.name");
    const bool prefers_span =
        chosen == "span" || service.empty() ||
        (chosen.empty() && !reading_.is_known(service) && reading_.is_known(span.name));
    return prefers_span ? span.name : service;
  }

  /// Gives the names of the attributes that it took.
  std::string read_state(const std::string& file, const OtlpSpan& span) {
    std::vector<std::string_view> keys(reading_.spans.state.begin(), reading_.spans.state.end());
    if (keys.empty() && span.attributes.contains("assay.state")) {
      keys.emplace_back("assay.state");
    }
    const bool are_named = !keys.empty();
    if (const auto whole = span.attributes.find("state");
        !are_named && whole != span.attributes.end() && !whole->second.numbers.empty()) {
      keys.emplace_back("state");
    }
    if (keys.empty()) {
      std::ranges::remove_copy_if(std::views::keys(span.attributes), std::back_inserter(keys),
                                  is_conventional);
    }
    state_.clear();
    std::string shape;
    for (const std::string_view key : keys) {
      const auto found = span.attributes.find(key);
      if (found == span.attributes.end()) {
        continue;
      }
      const auto& [text, numbers] = found->second;
      if (numbers.empty() && (!are_named || text.empty())) {
        continue;
      }
      if (numbers.empty()) {
        state_.push_back(number_in(text, key, file, span.line));
      }
      state_.insert(state_.end(), numbers.begin(), numbers.end());
      shape += fmt::format("{}`{}`{}", shape.empty() ? "" : ", ", key,
                           numbers.size() > 1 ? fmt::format("[{}]", numbers.size()) : "");
      unseen_.erase(key);
    }
    return shape;
  }

  void note_calls(const OtlpSpan& span, Name unit) {
    const std::uint64_t own = hash_of(span.trace + span.id);
    owners_[own] = unit;
    if (const auto* children = orphans_.find(own)) {
      std::ranges::for_each(*children, [&](Name child) { note_call(unit, child); });
    }
    if (span.parent.empty()) {
      return;
    }
    const std::uint64_t parent = hash_of(span.trace + span.parent);
    if (const Name* caller = owners_.find(parent)) {
      note_call(*caller, unit);
    } else if (auto& children = orphans_[parent]; std::ranges::count(children, unit) == 0) {
      children.push_back(unit);
    }
  }

  void note_call(Name caller, Name callee) {
    if (caller != callee) {
      calls_.emplace(caller, callee);
    }
  }

  const Reading& reading_;
  Traces& traces_;
  /// The attributes that the settings name, until a span has them.
  std::set<std::string_view> unseen_;
  /// For each unit, a track for each set of attributes.
  std::map<std::string, std::map<std::string, Track>> units_;
  std::vector<double> state_;
  Recent<Name> owners_;
  Recent<boost::container::small_vector<Name, 1>> orphans_;
  std::set<std::pair<Name, Name>> calls_;
};

}  // namespace

void read_spans(std::span<const fs::path> files, const Reading& reading, Traces& traces) {
  Collector collector(reading, traces);
  for (const fs::path& file : files) {
    read_otlp(file, [&](const OtlpSpan& span, const Attributes& resource) {
      collector.add(file.native(), span, resource);
    });
  }
  collector.finish();
}

}  // namespace assay::tunnel
