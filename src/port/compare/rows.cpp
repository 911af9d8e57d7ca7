#include "port/compare/rows.h"

namespace assay::port {
namespace {

constexpr std::size_t most_rows = 700;
constexpr std::size_t most_aligned = 64;

/// In order, so that they share as many values as can be.
void align_by_values(std::span<const Sample> c, std::span<const Sample> rust, const Flow& flow,
                     std::vector<Row>& rows) {
  c = c.first(std::min(c.size(), most_aligned));
  rust = rust.first(std::min(rust.size(), most_aligned));
  const auto gain = [&](std::size_t left, std::size_t right) {
    const std::size_t shared = shared_marks(c[left], rust[right]);
    return 4 * shared * shared + (left == right ? 2 : 0);
  };
  std::vector best(c.size() + 1, std::vector<std::size_t>(rust.size() + 1));
  for (std::size_t left = c.size(); left-- > 0;) {
    for (std::size_t right = rust.size(); right-- > 0;) {
      best[left][right] = std::max({best[left + 1][right], best[left][right + 1],
                                    best[left + 1][right + 1] + gain(left, right)});
    }
  }
  for (std::size_t left = 0, right = 0; left < c.size() && right < rust.size();) {
    if (gain(left, right) > 0 &&
        best[left][right] == best[left + 1][right + 1] + gain(left, right)) {
      rows.push_back({&c[left++], &rust[right++], &flow, flow.is_clean});
    } else if (best[left][right] == best[left + 1][right]) {
      ++left;
    } else {
      ++right;
    }
  }
}

}  // namespace

std::vector<Row> rows_of(const Survey& survey, const Pair& pair) {
  std::vector<Row> rows;
  for (const auto& [flow, calls] : survey.c[pair.c].flows) {
    const auto others = survey.rust[pair.rust].flows.find(flow);
    if (others == survey.rust[pair.rust].flows.end()) {
      continue;
    }
    const Flow& own = *survey.flows[flow];
    const std::vector<Sample>& rust = others->second.samples;
    const std::size_t first = rows.size();
    align_by_values(calls.samples, rust, own, rows);
    const bool is_in_step = std::all_of(rows.begin() + first, rows.end(), [](const Row& row) {
      return row.c->ordinal == row.rust->ordinal;
    });
    const bool may_stay_so = calls.count == others->second.count || (!pair.is_loose && is_in_step);
    for (std::size_t index = most_aligned;
         may_stay_so && index < std::min(calls.samples.size(), rust.size()); ++index) {
      if (calls.samples[index].ordinal == rust[index].ordinal) {
        rows.push_back({&calls.samples[index], &rust[index], &own, own.is_clean});
      }
    }
  }
  if (rows.size() > most_rows) {
    // The early calls of every flow, since later ones may follow a fault.
    std::ranges::stable_sort(rows, {}, [](const Row& row) {
      return row.is_clean ? row.c->ordinal % 61 : row.c->ordinal;
    });
    rows.resize(most_rows);
  }
  return rows;
}

}  // namespace assay::port
