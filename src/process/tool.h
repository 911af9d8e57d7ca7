#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace assay::process {

/// An installed program.
struct Tool {
  std::string name;
  /// With links resolved.
  fs::path program;
  /// What a sandbox must show of its installation: a conda environment, an opam switch, ...
  std::vector<fs::path> readable;
};

Tool tool_at(const fs::path& program);
/// Searches the absolute folders of PATH, so that an audited tree cannot supply a program.
std::optional<Tool> find_tool(std::string_view name);
/// All of that name, in the order of PATH, each once.
std::vector<Tool> find_tools(std::string_view name);

}  // namespace assay::process
