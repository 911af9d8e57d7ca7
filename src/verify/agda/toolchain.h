#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "verify/agda/modules.h"
#include "verify/context.h"

namespace assay::verify::agda {

inline constexpr std::string_view builtin_folder = "lib/prim";

struct Toolchain {
  process::Tool tool;
  /// Such as "2.6.2.2".
  std::string version;
  /// Where Agda keeps its own modules, under `builtin_folder`.
  fs::path data_folder;
};

/// Throws if Agda is not installed.
Toolchain find_toolchain(Context& context);

/// Runs Agda in this folder, with none of the user's settings.
process::Outcome run_agda(Context& context, const Toolchain& toolchain,
                          std::vector<std::string> arguments, const fs::path& folder);

/// Those of the module's options that `--safe` refuses, by their full names. Agda itself is
/// asked, since the list differs between versions and some options are unsafe only together.
std::vector<std::string> unsafe_options(Context& context, const Toolchain& toolchain,
                                        const Module& module);

}  // namespace assay::verify::agda
