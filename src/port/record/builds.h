// Builds each side with its own build system, through stand-ins for the compilers.
#pragma once

#include "base/error.h"
#include "port/probe/plan.h"
#include "port/record/workbench.h"

namespace assay::port {

struct Build {
  /// The whole tree, with the program where the script will call it.
  process::Scratch tree;
  /// In the workbench's tree: the program, and the folder that the script runs in.
  fs::path program;
  fs::path folder;
  Plan plan;
};

/// Holds the compiler's own words.
class BuildFailure : public Error {
 public:
  using Error::Error;
};

Build build_original(Workbench& bench);
/// For a program that is there already.
Build take_as_built(Workbench& bench);

/// New text for some of the user's files.
using Edits = std::map<fs::path, std::string>;

/// `original` may be null, unless the port is a library. `earlier` is a build of the port to go on
/// from.
Build build_port(Workbench& bench, const Build* original, const Build* earlier = nullptr,
                 const Edits& edits = {});

}  // namespace assay::port
