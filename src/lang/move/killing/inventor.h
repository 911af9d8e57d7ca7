// Makes scenarios for one function, from what a test in its module is allowed to do.
#pragma once

#include <random>

#include "lang/move/killing/scenario.h"
#include "lang/move/proof/library.h"
#include "lang/move/suite.h"

namespace assay::move::killing {

class Inventor {
 public:
  /// `tests` are the existing ones that reach the function, whose values are tried first.
  Inventor(const proof::Library& library, const Function& target,
           std::span<const Function* const> tests, std::uint64_t seed, Machine& machine);

  /// One whose set-up passes. With `may_pack`, a struct need not come from a function.
  std::optional<Scenario> invent(bool may_pack);
  /// One that gives the function just this input.
  std::optional<Scenario> arrange(const proof::Input& input, bool may_pack);
  /// Later inventions draw mostly on these values.
  void favour(const proof::Input& input);

 private:
  using Maker = std::function<std::optional<Argument>(const Type*)>;

  void learn_from(const Function& function);
  void learn_from(const Type* type, const ConstantValue& value);
  void consider_for_set_up(const Function& function);
  std::size_t below(std::size_t count) { return random_() % count; }
  template <typename T>
  const T& one_of(const std::vector<T>& all) {
    return all[below(all.size())];
  }
  Integer number(Width width);
  ConstantValue literal(const Type* type);
  /// Calls that give, or else that change, a value of this type.
  std::vector<Action> calls_for(const Type* type, bool changes) const;
  Action call_of(const Function& function, std::vector<const Type*> type_arguments) const;
  std::optional<Argument> complete(Action action, const Maker& make, Scenario& into);
  std::optional<Argument> any(const Type* type, int depth, Scenario& into);
  std::optional<Argument> any_struct(const Type* type, int depth, Scenario& into);
  std::optional<Argument> exactly(const Type* type, const ConstantValue& value, int depth,
                                  Scenario& into);
  std::optional<Argument> by_constructor(const Type* type, const ConstantValue& value, int depth,
                                         Scenario& into);
  /// Whether the first `count` actions pass, perhaps with other literals.
  bool repair(Scenario& scenario, std::size_t count);
  Action making(const Type* type, const ConstantValue& shape) const;

  const proof::Library& library_;
  const Function& target_;
  Machine& machine_;
  std::mt19937_64 random_;
  std::vector<Integer> numbers_;
  std::vector<Integer> favoured_;
  std::vector<Integer> drawn_;
  std::vector<Integer> addresses_;
  std::vector<ConstantValue> texts_;
  std::vector<const Function*> set_ups_;
  std::size_t invented_ = 0;
  bool may_pack_ = false;
};

}  // namespace assay::move::killing
