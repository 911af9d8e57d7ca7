#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "verify/coq/installation.h"
#include "verify/coq/outline.h"
#include "verify/coq/project.h"
#include "verify/prover.h"

namespace assay::verify::coq {

/// A project, or a folder of loose files.
struct Group {
  Project project;
  fs::path folder;
  /// Its part of the build folder, in which root N is mirrored as N/.
  fs::path mirror;
  /// Compiled libraries and plugins that are used as they are: from where, and to where.
  std::vector<std::pair<fs::path, fs::path>> prebuilt;
  std::string key;
};

/// How one unit is built.
struct Target {
  const Group* group = nullptr;
  /// Such as Ledger.Base.
  std::string library;
  /// The compiled file, relative to the build folder.
  fs::path artefact;
  /// The opening `Require` commands that it shares with enough others to be worth a server.
  std::optional<std::string> shared_header;
  /// Told with its result: something amiss in the project as a whole.
  std::vector<Problem> project_problems;
  bool sees_mirror = true;

  /// The last part of `library`.
  std::string_view name() const;
};

/// Which files to compile, in what order, and under what names. `targets` go with `units`.
struct Layout {
  std::deque<Group> groups;
  std::vector<Unit> units;
  std::vector<Target> targets;
};

Layout lay_out(std::span<const fs::path> files, Installation& coq, Context& context);

/// Where a library of this logical name lies under the root, if it can lie there.
std::optional<fs::path> library_under(const Root& root, std::string_view library);

}  // namespace assay::verify::coq
