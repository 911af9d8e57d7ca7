// The outline of a database: its files, its assertions, and which assertions each proof names.
// Formulas are not kept, and nothing is verified here.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "verify/result.h"

namespace assay::verify::metamath {

struct SourceFile {
  /// As `$[ $]` spells it. That is how metamath tells files apart.
  std::string name;
  fs::path path;
};

struct Assertion {
  enum class Kind : std::uint8_t {
    Syntax,  ///< A `$a` whose typecode some `$f` also has.
    Axiom,   ///< Any other `$a`.
    Theorem,
  };

  std::string label;
  Kind kind = Kind::Axiom;
  /// The proof has a `?`.
  bool has_gap = false;
  std::uint32_t file = 0;
  int line = 0;
  int column = 0;
  /// Indices of earlier assertions, ascending. Narrow, because set.mm has a million of them.
  std::vector<std::uint32_t> uses;
};

struct Database {
  /// The root first, then those that it includes.
  std::vector<SourceFile> files;
  /// Some file includes the root again, which has no effect.
  bool includes_root = false;
  std::vector<Assertion> assertions;
  /// Why reading stopped early.
  std::optional<Problem> fault;
  /// Harmless breaches of the specification that metamath lets through.
  std::vector<Problem> notes;

  Place place(const Assertion& assertion) const {
    return {files[assertion.file].path.string(), assertion.line, assertion.column};
  }
};

Database read_database(const fs::path& root);

/// The file that `$[ name $]` means under this root, if it is there. Outside the root's folder
/// only `.mm` files count: error messages quote what they read.
std::optional<fs::path> find_included(const fs::path& root, const std::string& name);

}  // namespace assay::verify::metamath
