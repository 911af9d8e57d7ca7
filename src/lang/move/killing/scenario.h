// What a test does: some set-up, and then one call.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lang/move/proof/trial.h"

namespace assay::move::killing {

struct Argument {
  /// As the callee takes it, so perhaps a reference.
  const Type* type = nullptr;
  /// Variables are numbered in the order in which actions give them.
  std::optional<std::size_t> variable;
  /// Otherwise a value with no struct in it, or a signer's address.
  ConstantValue literal;
};

struct Action {
  enum class Kind : std::uint8_t {
    Call,
    /// Its one argument, in a variable.
    Keep,
    /// A vector, or a struct of the test's own module.
    Make,
    /// `move_to`
    Publish,
  };

  Kind kind = Kind::Call;
  std::vector<Argument> arguments;
  const Function* function = nullptr;
  std::vector<const Type*> type_arguments;
  std::vector<const Type*> results;
  std::uint32_t variant = 0;
};

struct Scenario {
  std::vector<Action> actions;

  std::size_t variable_count() const;
  /// Gives the number of its first result.
  std::size_t add(Action action);
  /// Nothing if a later action uses what that one gives.
  std::optional<Scenario> without(std::size_t action) const;
};

struct Playback {
  /// Of the last action that was begun, with all of storage.
  proof::Effect effect;
  std::size_t begun = 0;
  std::vector<ConstantValue> variables;
  /// What the last action was given.
  proof::Input input;
};

/// Leaves the machine's world as the scenario does.
Playback play(const Scenario& scenario, Machine& machine);
/// Whether a literal can stand for it in any module.
bool is_plain(const Type* type);
/// The arguments under which `pattern`, in a function's own type parameters, is `type`. Those that
/// this leaves open are `u64`.
std::optional<std::vector<const Type*>> instance_for(const Function& function, const Type* pattern,
                                                     const Type* type);
/// Whether a test in that module may call it.
bool is_callable(const Function& function, const Module& from);

/// `kills[t]` is what test `t` kills. Gives few that together kill as much, the earliest of equals.
std::vector<std::size_t> fewest_that_kill(const std::vector<std::set<std::size_t>>& kills);

}  // namespace assay::move::killing
