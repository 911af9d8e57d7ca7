// What a source file appears to say. It orders the work, names places, and tells a hole from an
// axiom, which a compiled file does not. It can lower a verdict, but never earns one.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/source.h"

namespace assay::verify::coq {

struct Requirement {
  /// The prefix after `From`, if any.
  std::string from;
  std::string name;
};

struct Declaration {
  enum class Role : std::uint8_t {
    Theorem,
    Definition,
    Assumption,
    /// An inductive type, a record or one of their members.
    Type,
    Module,
    /// `Declare Module`, whose fields are all axioms.
    AssumedModule,
  };

  /// With the names of the modules around it.
  std::string name;
  Role role = Role::Definition;
  Place place;
  /// Set where the compiled file must have a constant of this name.
  bool promised = false;
  bool aborted = false;
  bool admitted = false;
};

/// A file that `Load` names.
struct LoadedFile {
  fs::path as_written;
  fs::path path;
};

struct Outline {
  std::vector<Requirement> requirements;
  /// The plain `Require` commands with which the file begins, without comments or layout.
  std::vector<std::string> header;
  std::vector<Declaration> declarations;
  std::vector<LoadedFile> loaded;
  std::vector<Place> aborted_goals;
  /// Where the constants that `Add Morphism` makes are named.
  std::map<std::string, Place, std::less<>> morphisms;
  /// Obligations, morphisms and nameless instances, whose names Coq chooses.
  bool has_unnamed_proofs = false;
};

/// Files that are loaded, from beside the source or from `project`, count as part of it.
Outline outline_of(const Source& source, const fs::path& project);

}  // namespace assay::verify::coq
