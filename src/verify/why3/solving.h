// Most tasks take a solver less time than starting it does. So they are first tried briefly, many
// to a process, and only those left get a process and their full time each.
#pragma once

#include <span>
#include <vector>

#include "verify/why3/task.h"
#include "verify/why3/workshop.h"

namespace assay::verify::why3 {

inline constexpr process::Seconds brief_time{0.25};

struct Job {
  fs::path task;
  const Backend* backend = nullptr;
  process::Seconds time{};
  Question question;
  /// Jobs of one group are all needed, so once one has failed the others get no second try.
  std::optional<std::size_t> group;
};

/// One response for each job. Runs in parallel, within the time that the workshop has left.
std::vector<Response> solve_all(Context& context, const Workshop& workshop,
                                std::span<const Job> jobs);

}  // namespace assay::verify::why3
