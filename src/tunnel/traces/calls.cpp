// libtracer's traces. A function is a unit, and each return a sample of its numeric results. There
// are no clock times, so time is the event's ordinal, counted through the files, runs and threads.
#include <cmath>

#include "base/text.h"
#include "trace/reader.h"
#include "tunnel/traces/traces.h"

namespace assay::tunnel {
namespace {

using trace::Event;
using trace::Leaf;

bool is_number(const Leaf& leaf) {
  return leaf.kind == Leaf::Kind::Unsigned || leaf.kind == Leaf::Kind::Signed ||
         leaf.kind == Leaf::Kind::Float;
}

double number_of(const Leaf& leaf, trace::Value value) {
  const int unused = 64 - 8 * std::clamp<int>(leaf.size, 1, 8);
  return leaf.kind == Leaf::Kind::Float ? trace::as_real(value, leaf.size)
         : leaf.kind == Leaf::Kind::Signed
             ? static_cast<double>(static_cast<std::int64_t>(value << unused) >> unused)
             : static_cast<double>(value);
}

class Collector {
 public:
  Collector(const Reading& reading, Traces& traces) : reading_(reading), traces_(traces) {}

  void read(const fs::path& file) {
    const trace::Trace recorded(file);
    std::string gaps = recorded.has_lost_process() ? "a process could not be traced" : "";
    for (const trace::Run& run : recorded.runs()) {
      gaps = gaps.empty() ? describe_gaps(run) : gaps;
      for (const trace::Thread& thread : run.threads) {
        trace::EventReader events(recorded, run, thread);
        read_thread(events, file.native());
      }
    }
    if (!gaps.empty()) {
      traces_.findings.push_back(
          {"incomplete-trace", report::Level::Warning, "calls are missing: " + gaps, {file}});
    }
  }

  /// Functions that give no numbers are kept only if none does, for the times of their calls.
  void finish() {
    const bool has_numbers =
        std::ranges::any_of(units_, [](auto& row) { return row.second.track.width() > 0; });
    for (auto& [name, unit] : units_) {
      if (unit.left_out > 0) {
        traces_.findings.push_back(
            {"calls-left-out",
             report::Level::Note,
             fmt::format("left out {} of {}, whose results were absent, NaN or infinite",
                         count_of(unit.left_out, "call"), name),
             {traces_.path}});
      }
      if (unit.track.size() > 0 && (unit.track.width() > 0 || !has_numbers)) {
        unit.track.flush();
        traces_.tracks.push_back(std::move(unit.track));
      }
    }
    for (const auto& [caller, callee] : calls_) {
      traces_.calls.emplace(caller->track.unit(), callee->track.unit());
    }
  }

 private:
  struct Unit {
    Track track;
    std::size_t left_out = 0;
  };

  void read_thread(trace::EventReader& events, const std::string& file) {
    std::vector<Unit*> by_function;
    std::vector<Unit*> open;
    while (const Event* event = events.next()) {
      if (event->kind == Event::Kind::Printed) {
        continue;
      }
      const trace::Function& function = events.catalogue().functions.at(event->function);
      by_function.resize(events.catalogue().functions.size());
      Unit*& unit = by_function[event->function];
      if (unit == nullptr) {
        unit =
            &units_.try_emplace(function.name, Unit{reading_.start_track(function.name, traces_)})
                 .first->second;
      }
      if (event->kind == Event::Kind::Entered) {
        open.resize(std::min<std::size_t>(open.size(), event->depth));
        if (!open.empty() && open.back() != unit) {
          calls_.emplace(open.back(), unit);
        }
        open.push_back(unit);
      } else if (event->kind == Event::Kind::Returned) {
        add_return(*unit, function, event->values, file);
      }
      ++ordinal_;
    }
  }

  /// A function that returns no number may still hand some back through its arguments.
  void add_return(Unit& unit, const trace::Function& function, std::span<const trace::Value> values,
                  const std::string& file) {
    const bool returns_number = std::ranges::any_of(function.outputs, [](const Leaf& leaf) {
      return leaf.root == Leaf::Root::Result && is_number(leaf);
    });
    state_.clear();
    bool is_whole = true;
    for (const Leaf& leaf : function.outputs) {
      if (is_number(leaf) &&
          leaf.root == (returns_number ? Leaf::Root::Result : Leaf::Root::Argument) &&
          leaf.index < values.size() && values[leaf.index] != trace::absent) {
        state_.push_back(number_of(leaf, values[leaf.index]));
        is_whole &= std::isfinite(state_.back());
      }
    }
    if (state_.size() > unit.track.width() && unit.track.width() == 0 && unit.track.size() > 0) {
      unit.left_out += unit.track.size();
      unit.track = reading_.start_track(function.name, traces_);
    }
    if (is_whole && (unit.track.size() == 0 || unit.track.width() == state_.size())) {
      unit.track.add(ordinal_, state_, file, 0);
    } else {
      ++unit.left_out;
    }
  }

  const Reading& reading_;
  Traces& traces_;
  std::map<std::string, Unit> units_;
  std::set<std::pair<const Unit*, const Unit*>> calls_;
  std::vector<double> state_;
  double ordinal_ = 0;
};

}  // namespace

void read_calls(std::span<const fs::path> files, const Reading& reading, Traces& traces) {
  Collector collector(reading, traces);
  for (const fs::path& file : files) {
    collector.read(file);
    traces.has_ordinals = true;
  }
  collector.finish();
}

}  // namespace assay::tunnel
