// The commands of an SMT-LIB file, sorted by what they can do to an answer.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "smt/sexpr.h"
#include "verify/includes.h"

namespace assay::verify::smtlib {

enum class Role : std::uint8_t {
  Declaration,
  RecursiveDefinition,
  Assertion,
  Push,
  Pop,
  Reset,
  ResetAssertions,
  Exit,
  Query,
  /// A query of another kind, such as z3's Datalog `query`.
  ForeignQuery,
  /// `set-info :status`.
  Status,
  /// The logic, and options without which the formulas cannot be read or solved.
  Essential,
  /// Information, and options that bear only on search, limits or printing.
  Harmless,
  /// Any other option or command. An answer given after one needs confirming without it.
  Unvetted,
  Echo,
  /// Prints something and changes nothing.
  Inspection,
  /// Inspections that are in order only after `sat`, and only after `unsat`.
  ModelRequest,
  ProofRequest,
  /// Would send replies elsewhere, or is in order only after `unknown`.
  Withheld,
};

struct Statement {
  smt::Sexpr command;
  const Source* source = nullptr;
  Role role = Role::Unvetted;

  Place place() const { return place_of(*source, command.text); }
};

/// In the order of execution, with each `include` replaced by what it includes.
std::variant<std::vector<Statement>, Problem> read_statements(Includes& includes);

}  // namespace assay::verify::smtlib
