#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "verify/agda/claims.h"
#include "verify/agda/libraries.h"
#include "verify/prover.h"

namespace assay::verify::agda {

/// What planning learns of a unit, beyond what the engine needs.
struct Module {
  /// As importers spell it.
  std::string name;
  /// Its file, from the include folder.
  fs::path relative;
  const Library* library = nullptr;
  /// Its library's flags, then its own OPTIONS.
  std::vector<std::string> options;
  /// Of its last OPTIONS pragma, or else of its library's flags.
  Place options_place;
  /// The interface of an installed module. Such a module is not checked again.
  fs::path interface;
  /// It has a postulate, a hole or a pragma that `--safe` refuses, so that need not be tried.
  bool looks_unsafe = false;
  /// Where it names a reflection primitive that can postulate.
  std::optional<Link> postulating_macro;
  /// The plain data types that it declares.
  PlainTypes plain_types;

  bool is_prebuilt() const { return !interface.empty(); }
  bool asks_for_safe() const { return std::ranges::count(options, "--safe") > 0; }
};

/// The two lists have the same indices.
struct Plan {
  std::vector<Unit> units;
  std::vector<Module> modules;

  /// The unit and all that it imports, directly or not, with imports first.
  std::vector<UnitId> closure(UnitId unit) const;
};

/// Where Agda keeps a library's interfaces, relative to its `.agda-lib` file.
fs::path build_folder(const std::string& version);

/// The files and every module that they import, those of libraries too.
Plan plan_modules(Context& context, std::span<const fs::path> files, Libraries& libraries,
                  const std::string& version);

}  // namespace assay::verify::agda
