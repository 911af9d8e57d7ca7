#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/lazy.h"
#include "process/scratch.h"
#include "verify/agda/messages.h"
#include "verify/agda/modules.h"
#include "verify/agda/stage.h"

namespace assay::verify::agda {

/// How Agda came to accept a module.
struct Build {
  Mode mode = Mode::AsWritten;
  /// Agda refuses to import it: it has holes that no flag can excuse.
  bool is_stuck = false;
  /// What `--safe` objected to, where the text gave no warning of it.
  std::optional<Message> refusal;
};

/// The builds of one run, as files that the engine can save and put back.
class Builds {
 public:
  explicit Builds(const Plan& plan) : plan_(plan) {}

  std::vector<fs::path> files(UnitId unit) { return {record(unit), own_interface(unit)}; }
  /// Takes the interface that Agda wrote there, if it wrote one.
  void save(UnitId unit, const Build& build, const fs::path& interface);
  Build load(UnitId unit);
  /// Empty if there is none, as for a module with holes; each importer then checks it again.
  fs::path interface(UnitId unit);
  /// Whether Agda has accepted it, and so all that it imports, under `--safe`.
  bool is_safe(UnitId unit);

 private:
  fs::path record(UnitId unit);
  fs::path own_interface(UnitId unit) { return record(unit).replace_extension(".agdai"); }

  const Plan& plan_;
  Lazy<process::Scratch> folder_;
};

}  // namespace assay::verify::agda
