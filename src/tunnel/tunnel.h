// The job: is the assembled system consistent with itself?
#pragma once

#include "tunnel/dynamics/dynamics.h"
#include "tunnel/dynamics/purpose.h"
#include "tunnel/structure/structure.h"

namespace assay::tunnel {

enum class Verb : std::uint8_t { Static, Dynamic, Purpose, Run, Init };

/// A phase that did not run is absent.
struct Result {
  Verb verb = Verb::Static;
  fs::path project;

  Graph graph;
  std::optional<Structure> structure;
  std::optional<Dynamics> dynamics;
  std::optional<Purpose> purpose;
  std::vector<report::Finding> findings;
  std::vector<PassedOver> passed_over;
  /// It was read back from a file, and so has little of its graph.
  bool is_saved = false;

  /// What the regime, and wt's exit status, come from: R_dyn if it was taken, and else R_est.
  std::optional<double> order() const {
    return dynamics    ? dynamics->synchrony.order
           : structure ? structure->tension.order
                       : std::nullopt;
  }
};

/// `traces` may be empty for `Run`, and is not used by `Static` or `Init`. Throws on faulty input,
/// or if there is none.
Result run_tunnel(Verb verb, const fs::path& project, const fs::path& traces, Options options);

/// The static phase of each graph file among `files`, and of their source unless `root` has one.
/// Source that has no edges is left out.
std::vector<Result> audit_structure(const fs::path& root, std::span<const fs::path> files,
                                    const settings::Settings& settings);
bool is_graph_or_source(const fs::path& file);

}  // namespace assay::tunnel
