// P models, judged by their tests' monitors and assertions.
#pragma once

#include "lang/p/mutation/edits.h"
#include "mutate/options.h"
#include "mutate/subject.h"

namespace assay::mutate {

/// Further monitors, which judge each mutant beside the model's own.
struct Guests {
  std::span<const Source> sources;
  std::vector<std::string> names;
};

struct ModelTrial {
  /// For each mutant.
  p::Plan plan;
  Guests guests;
  /// A failure of the unchanged model is not held against a mutant, and stops nothing.
  bool excuses_failures = false;
};

/// What `assay mutate` gives each mutant.
p::Plan default_plan(const p::Model& model);

/// A mutant's killers are monitors and, for any other failure, tests.
std::unique_ptr<Subject> make_subject(std::shared_ptr<const p::Model> model, ModelTrial trial,
                                      const Options& options, Workers& workers);

}  // namespace assay::mutate
