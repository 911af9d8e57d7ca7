// The job: would the checks notice a fault? Nothing here knows a language.
#pragma once

#include <deque>
#include <memory>

#include "base/parallel.h"
#include "base/survey.h"
#include "mutate/options.h"
#include "mutate/subject.h"
#include "report/finding.h"

namespace assay::mutate {

struct Score {
  /// A package or a project.
  fs::path path;
  Tally tally;
};

struct Result {
  /// What the paths in other tools' formats start from.
  fs::path home;
  /// What the mutants point into. Moving a deque leaves its items in place.
  std::deque<Source> sources;
  /// In the order of the source.
  std::vector<Mutant> mutants;
  std::vector<Score> scores;
  /// Those that judged them.
  std::vector<std::string> checks;
  /// The language's.
  std::vector<std::string> operators;
  /// Other than what the mutants' statuses say.
  std::vector<report::Finding> findings;
  std::vector<PassedOver> passed_over;
  /// The tests that were written, for `patch -p1`.
  std::string diff;
  /// How many judgements came from the cache.
  std::size_t recalled = 0;
  double seconds = 0;
};

/// Null for one with nothing to judge it by, which is then passed over. May throw `Refusal`.
using OpenSubject = std::function<std::unique_ptr<Subject>(const fs::path&, Workers&)>;

/// Throws if there are no mutants or, without `keep_going`, a subject cannot be judged.
Result run_mutants(std::span<const fs::path> paths, const OpenSubject& open,
                   const Options& options);

}  // namespace assay::mutate
