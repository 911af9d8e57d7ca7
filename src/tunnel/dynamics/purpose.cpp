#include "tunnel/dynamics/purpose.h"

#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace assay::tunnel {
namespace {

/// How far above its floor S may be, for a unit to count as inside.
constexpr double entropy_allowance = 1;

std::vector<double> mean_terminus(std::span<const Track> tracks) {
  std::vector<double> centre(std::max<std::size_t>(tracks.front().width(), 1));
  for (std::size_t at = 0; at < centre.size(); ++at) {
    for (const Track& track : tracks) {
      centre[at] += at < track.width() ? track.last().state[at] : 0;
    }
    centre[at] /= static_cast<double>(tracks.size());
  }
  return centre;
}

}  // namespace

double distance(std::span<const double> one, std::span<const double> other) {
  double squares = 0;
  for (std::size_t at = 0; at < std::min(one.size(), other.size()); ++at) {
    squares += (one[at] - other[at]) * (one[at] - other[at]);
  }
  return std::sqrt(squares);
}

double semantic_entropy(const Cell& cell, std::span<const double> state) {
  return std::max(0.0, distance(state, cell.centre) - cell.radius) + cell.beta;
}

Purpose analyse_purpose(const Traces& traces, const Options& options,
                        std::vector<report::Finding>& findings) {
  const std::span<const Track> tracks = traces.tracks;
  Purpose purpose{options.cell};
  const bool is_declared = !purpose.cell.centre.empty();
  if (!is_declared) {
    purpose.cell.centre = mean_terminus(tracks);
  } else if (std::ranges::count(tracks, purpose.cell.centre.size(), &Track::width) == 0) {
    throw Error("the cell's centre has {}, and no unit's state has",
                count_of(purpose.cell.centre.size(), "number"));
  }
  const auto is_inside = [&](const Track& track) {
    return semantic_entropy(purpose.cell, track.last().state) <=
           purpose.cell.beta + entropy_allowance;
  };
  const auto all = static_cast<double>(tracks.size());
  const auto inside = static_cast<double>(std::ranges::count_if(tracks, is_inside));
  purpose.share_inside = inside / all;
  for (const Track& track : tracks) {
    const double without = all == 1 ? 0 : (inside - (is_inside(track) ? 1 : 0)) / (all - 1);
    const double score = purpose.share_inside - without;
    // From 21 units on, no score can reach the default cut-off, so that spares those inside.
    const bool may_flag = !is_inside(track) || (options.alpha && inside < all);
    const double entropy = semantic_entropy(purpose.cell, track.last().state);
    purpose.scores.push_back(
        {track.unit(), score, may_flag && score < options.alpha.value_or(default_alpha), entropy});
    if (is_declared && entropy > purpose.cell.beta) {
      findings.push_back({"outside-cell",
                          report::Level::Error,
                          fmt::format("{} ends {:.4g} outside the action cell", track.unit(),
                                      entropy - purpose.cell.beta),
                          {track.first().place.file}});
    }
  }
  findings.push_back(
      {.rule = "purpose-undetermined",
       .level = report::Level::Note,
       .message =
           inside == all
               ? "every unit ends near the cell, so whether any is purposeless is undetermined"
               : "a low score says only that a unit ends far from the others",
       .place = {traces.path},
       .next_step = "`assay tunnel ablate -- TEST_COMMAND` runs the system without each unit",
       .is_in_summary = true});
  return purpose;
}

}  // namespace assay::tunnel
