#include "mine/learn/traces.h"

#include <algorithm>

#include "report/progress.h"

namespace assay::mine {
namespace {

using p::Tag;
using p::Value;

constexpr std::uint64_t most_runs = 50'000;
/// Shared among the runs, of which one in `long_every` may take `long_times` its share.
constexpr std::uint64_t most_rows = 1'500'000;
constexpr std::uint64_t long_every = 17;
constexpr std::uint64_t long_times = 8;
constexpr std::uint64_t steps_for_row = 20;
constexpr std::size_t blocks = 16;

/// Null if the value is not as it was declared.
const Value* follow(const Value* value, std::span<const std::uint32_t> steps) {
  for (const std::uint32_t step : steps) {
    const bool is_tuple = value->tag == Tag::Tuple || value->tag == Tag::NamedTuple;
    if (!is_tuple || step >= value->object().size) {
      return nullptr;
    }
    value = &value->items()[step];
  }
  return value;
}

bool is_collection(const Value* value) { return value != nullptr && value->tag >= Tag::Seq; }

std::optional<std::int64_t> read(const Column& column, const Value& payload,
                                 std::span<const Value> entry) {
  const Value* value = follow(&payload, column.steps);
  if (column.reads == Column::Reads::Size) {
    return is_collection(value)
               ? std::optional<std::int64_t>(value->object().size / stride_of(*value))
               : std::nullopt;
  }
  value = !column.is_of_item()                  ? value
          : column.reads == Column::Reads::Item ? &entry.front()
                                                : &entry.back();
  if (value == nullptr || value->tag != column.tag) {
    return std::nullopt;
  }
  return value->tag == Tag::String
             ? static_cast<std::int64_t>(std::hash<std::string_view>()(value->text()))
             : value->bits;
}

std::vector<Table> empty_tables(std::span<const View> views) {
  std::vector<Table> tables(views.size());
  for (std::size_t at = 0; at < views.size(); ++at) {
    tables[at].columns.resize(views[at].columns.size());
    tables[at].is_spoilt.resize(views[at].columns.size());
  }
  return tables;
}

class Recorder final : public p::Observer {
 public:
  Recorder(std::span<const View> views, std::size_t events)
      : tables(empty_tables(views)), views_(views), by_event_(events) {
    for (std::size_t at = 0; at < views.size(); ++at) {
      by_event_[views[at].event].push_back(at);
    }
  }

  void start(std::uint32_t run, std::uint64_t rows) {
    run_ = run;
    time_ = 0;
    rows_left_ = static_cast<std::int64_t>(rows);
  }

  bool see(std::uint32_t event, const Value& payload) override {
    if (rows_left_ <= 0) {
      return false;
    }
    ++time_;
    for (const std::size_t at : by_event_[event]) {
      const View& view = views_[at];
      if (!view.is_spread()) {
        add_row(at, payload, {});
      } else if (const Value* items = follow(&payload, view.spread_steps); is_collection(items)) {
        for (std::size_t item = 0; item < items->object().size; item += stride_of(*items)) {
          add_row(at, payload, items->items().subspan(item, stride_of(*items)));
        }
      }
    }
    return true;
  }

  std::vector<Table> tables;

 private:
  void add_row(std::size_t view, const Value& payload, std::span<const Value> entry) {
    Table& table = tables[view];
    --rows_left_;
    table.runs.push_back(run_);
    table.times.push_back(time_);
    for (std::size_t at = 0; at < table.columns.size(); ++at) {
      const std::optional<std::int64_t> value = read(views_[view].columns[at], payload, entry);
      table.columns[at].push_back(value.value_or(0));
      if (!value) {
        table.is_spoilt[at] = true;
      }
    }
  }

  std::span<const View> views_;
  std::vector<std::vector<std::size_t>> by_event_;
  std::uint32_t run_ = 0;
  std::uint32_t time_ = 0;
  std::int64_t rows_left_ = 0;
};

void append(const Table& part, Table& whole) {
  const auto extend = [](auto& into, const auto& from) {
    into.insert(into.end(), from.begin(), from.end());
  };
  extend(whole.runs, part.runs);
  extend(whole.times, part.times);
  for (std::size_t at = 0; at < part.columns.size(); ++at) {
    extend(whole.columns[at], part.columns[at]);
    whole.is_spoilt[at] = whole.is_spoilt[at] || part.is_spoilt[at];
  }
}

}  // namespace

Traces record(const p::Program& program, const p::Plan& plan, std::span<const View> views,
              Workers& workers) {
  const std::uint64_t runs = std::min(plan.schedules, most_runs);
  const std::uint64_t share = std::clamp<std::uint64_t>(most_rows / runs, 100, 1000);
  const p::Clock::time_point deadline = plan.search.deadline();
  Traces traces{empty_tables(views), std::vector(runs, p::Fate::OutOfTime)};
  std::vector<std::vector<Table>> parts(blocks);
  report::Progress progress("record", blocks);
  workers.for_each(blocks, [&](std::size_t block) {
    Recorder recorder(views, program.events.size());
    std::deque<p::Runner> runners;
    for (const p::Course& course : plan.courses) {
      runners.emplace_back(program, program.tests[course.test], plan.search.memory, deadline);
    }
    for (std::uint64_t run = runs * block / blocks; run < runs * (block + 1) / blocks; ++run) {
      const std::uint64_t rows = share * (run % long_every == 0 ? long_times : 1);
      recorder.start(static_cast<std::uint32_t>(run), rows);
      traces.fates[run] = plan.run(runners[run % runners.size()], run,
                                   [&](p::Rules& rules) {
                                     rules.observer = &recorder;
                                     rules.most_steps =
                                         std::min(rules.most_steps, rows * steps_for_row);
                                     rules.fails_at_bound = false;
                                   })
                              .fate;
      if (traces.fates[run] == p::Fate::OutOfTime || traces.fates[run] == p::Fate::Limit) {
        break;
      }
    }
    parts[block] = std::move(recorder.tables);
    progress.advance();
  });
  for (std::vector<Table>& part : parts) {
    for (std::size_t at = 0; at < part.size(); ++at) {
      append(std::exchange(part[at], {}), traces.tables[at]);
    }
  }
  return traces;
}

}  // namespace assay::mine
