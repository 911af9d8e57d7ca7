// A WhyML file as modules and declarations. Why3's tasks show the axioms that a goal may use, but
// not where a contract or an `assume` came from, so that much is read from the source. Only
// files that Why3 accepts need to be read rightly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "verify/result.h"

namespace assay::verify::why3 {

/// What a declaration's name has in common with those that Why3 derives from it: `f` for `f'vc`
/// and `f'spec`, `+` for `infix +'def`.
std::string key_of(std::string_view name);

/// `M.name`, or just the name outside any module.
std::string qualified(std::string_view module, std::string_view name);

struct Import {
  /// "a/b" for `a.b.M`; empty for a module of the same file.
  std::string file;
  std::string module;
};

/// What follows `clone M with`, by keys.
struct Substitution {
  bool keeps_axioms = false;
  std::set<std::string> kept;
  /// Named by `lemma` or `goal`, and so to be proved.
  std::set<std::string> released;
  /// `val f = g`.
  std::multimap<std::string, std::string> refined;
};

/// One function of a `let`, or of a `let rec ... with ...`.
struct Function {
  std::string name;
  Place place;
  bool promises = false;
  /// Where its body starts, if it has a precondition that ought to be satisfiable.
  std::optional<std::size_t> guarded_body;
};

struct Declaration {
  enum class Kind : std::uint8_t { Use, Clone, Axiom, Lemma, Goal, Symbol, Type, Let, Val, Other };

  Kind kind = Kind::Other;
  std::string name;
  Place place;
  /// Of the last token.
  Place end;
  /// One for each name that it declares.
  std::vector<std::string> keys;
  bool in_scope = false;
  /// A proposition that may be an implication.
  bool hypothetical = false;
  /// Later tasks hold it as a hypothesis.
  bool premise = false;
  /// Bears on all that follows without being named, as a type invariant or a `meta` does.
  bool ambient = false;
  /// The keys that its code names, outside specifications.
  std::set<std::string> mentions;
  /// What it takes on trust. Each chain holds only the assumption's own place.
  std::vector<Assumption> flaws;
  std::vector<Function> functions;
  std::vector<Import> imports;
  Substitution substitution;
};

struct Module {
  std::string name;
  std::vector<Declaration> declarations;
};

std::vector<Module> read_modules(const Source& source);

}  // namespace assay::verify::why3
