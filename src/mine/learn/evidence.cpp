#include "mine/learn/evidence.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "base/interrupt.h"
#include "lang/p/run/random.h"

namespace assay::mine {
namespace {

using Shape = Formula::Shape;

constexpr std::size_t most_recent = 12;

bool is_among(const Rows& rows, const Table& table, std::size_t row) {
  return !rows.is_guarded() || table.columns[rows.column][row] == rows.value;
}

std::uint64_t key_of(const Join& join, int Key::* side, const Table& table, std::size_t row) {
  std::uint64_t hash = 0;
  for (const Key& key : join.keys) {
    hash = p::mixed(hash + p::golden_gamma + table.columns[key.*side][row]);
  }
  return hash;
}

bool relates(std::int64_t left, Relation relation, std::int64_t right) {
  // For each relation, a bit each for less, equal and greater.
  constexpr std::array<int, 5> orders{2, 1, 4, 3, 6};
  return (orders[static_cast<std::size_t>(relation)] >> (int{left >= right} + int{left > right}) &
          1) != 0;
}

/// Nothing if a row that it names is absent.
std::optional<bool> compare(const Formula& formula, std::span<const Reader> readers,
                            std::size_t row) {
  if (std::ranges::any_of(readers, [&](const Reader& one) { return one.is_absent(row); })) {
    return std::nullopt;
  }
  // It wraps, as in P.
  auto sum = static_cast<std::uint64_t>(formula.constant);
  for (const Reader& reader : readers.subspan(1)) {
    sum += reader.at(row);
  }
  return relates(readers[0].at(row), formula.relation, static_cast<std::int64_t>(sum));
}

}  // namespace

Examiner::Examiner(const Traces& traces, std::size_t trigger, std::uint32_t runs)
    : traces_(traces), table_(traces.tables[trigger]), size_(table_.start_of(runs)) {}

Examiner::Joined Examiner::compute(const Join& join) const {
  throw_if_interrupted();
  struct Entry {
    std::int32_t latest = -1;
    std::int32_t count = 0;
  };
  const Table& other = traces_.tables[join.rows.view];
  Joined result{std::vector<std::int32_t>(size_), std::vector<std::int32_t>(size_),
                std::vector<bool>(size_)};
  boost::unordered_flat_map<std::uint64_t, Entry> entries;
  boost::unordered_flat_set<std::uint64_t> counted;
  std::vector<std::uint64_t> keys;
  std::size_t next = 0;
  const auto take_until = [&](std::uint32_t run, std::uint32_t time) {
    for (; next < other.size() && other.runs[next] == run && other.times[next] < time; ++next) {
      if (is_among(join.rows, other, next)) {
        const std::uint64_t key = key_of(join, &Key::own, other, next);
        Entry& entry = entries[key];
        entry.latest = static_cast<std::int32_t>(next);
        entry.count +=
            join.distinct == no_column ||
                    counted.insert(p::mixed(key) + other.columns[join.distinct][next]).second
                ? 1
                : 0;
      }
    }
  };
  const auto entry_of = [&](std::uint64_t key) {
    const auto found = entries.find(key);
    return found == entries.end() ? Entry{} : found->second;
  };
  for (std::size_t row = 0; row < size_;) {
    const std::uint32_t run = table_.runs[row];
    const std::size_t first = row;
    next = next < other.size() && other.runs[next] < run ? other.start_of(run) : next;
    entries.clear();
    counted.clear();
    keys.clear();
    for (; row < size_ && table_.runs[row] == run; ++row) {
      take_until(run, table_.times[row]);
      const Entry entry = entry_of(keys.emplace_back(key_of(join, &Key::trigger, table_, row)));
      result.latest[row] = entry.latest;
      result.counts[row] = entry.count;
    }
    take_until(run, UINT32_MAX);
    for (std::size_t at = first; at < row; ++at) {
      const std::int32_t last = entry_of(keys[at - first]).latest;
      result.is_followed[at] = last >= 0 && other.times[last] > table_.times[at];
    }
  }
  return result;
}

const Examiner::Joined& Examiner::joined(const Join& join) {
  const auto known =
      std::ranges::find(recent_, join, [](const auto& one) -> const Join& { return one.first; });
  return known != recent_.end() ? known->second : recent_.emplace_back(join, compute(join)).second;
}

void Examiner::forget_oldest() {
  while (recent_.size() > most_recent) {
    recent_.pop_front();
  }
}

double Examiner::share_joined(const Join& join, bool at_any_time) {
  forget_oldest();
  const Joined& rows = joined(join);
  std::size_t count = 0;
  for (std::size_t row = 0; row < size_; ++row) {
    count += rows.counts[row] > 0 || (at_any_time && rows.is_followed[row]) ? 1 : 0;
  }
  return static_cast<double>(count) / static_cast<double>(std::max<std::size_t>(size_, 1));
}

std::vector<Reader> Examiner::readers_of(const Formula& formula) {
  std::vector<Reader> readers;
  for (const Term term : formula.terms()) {
    const Joined* rows = term.join == 0 ? nullptr : &joined(formula.joins[term.join - 1]);
    readers.push_back(
        term.is_count() && rows != nullptr
            ? Reader{.counts = rows->counts.data()}
            : Reader{traces_.tables[formula.rows_of(term.join).view].columns[term.column].data(),
                     rows == nullptr ? nullptr : rows->latest.data()});
  }
  return readers;
}

Evidence Examiner::examine(const Formula& formula, std::uint32_t tolerance) {
  forget_oldest();
  const std::vector<Reader> readers = readers_of(formula);
  const Joined* first = formula.shape == Shape::Compare ? nullptr : &joined(formula.joins[0]);
  const auto truth_at = [&](std::size_t row) -> std::optional<bool> {
    if (first == nullptr) {
      return compare(formula, readers, row);
    }
    if (!formula.is_liveness()) {
      return (first->counts[row] > 0) == (formula.shape == Shape::Preceded);
    }
    if (traces_.fates[table_.runs[row]] != p::Fate::Finished) {
      return std::nullopt;
    }
    return first->is_followed[row] || (formula.shape != Shape::Followed && first->counts[row] > 0);
  };
  Evidence evidence;
  std::uint32_t supported = UINT32_MAX;
  std::uint32_t violated = UINT32_MAX;
  for (std::size_t row = 0; row < size_ && evidence.violations <= tolerance; ++row) {
    const std::optional<bool> truth =
        is_among(formula.trigger, table_, row) ? truth_at(row) : std::nullopt;
    const std::uint32_t run = table_.runs[row];
    evidence.support += truth && std::exchange(supported, run) != run ? 1 : 0;
    if (truth == false && std::exchange(violated, run) != run) {
      ++evidence.violations;
      evidence.with_failure += is_bug(traces_.fates[run]) ? 1 : 0;
    }
  }
  return evidence;
}

}  // namespace assay::mine
