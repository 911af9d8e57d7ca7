#pragma once

#include <vector>

#include "lang/move/model/types.h"

namespace assay::move {

/// The type variables of one function body. Any call may throw `TypeTooLarge`.
class Inference {
 public:
  /// What a variable may become.
  enum class Demand : std::uint8_t { Any, Integer, Signed, Unsigned, Function };

  struct Variable {
    Demand demand = Demand::Any;
    /// Taken if nothing else decides. For `Function`, also its parameters and result.
    const Type* fallback = nullptr;
    const Type* binding = nullptr;
  };

  explicit Inference(TypeTable& table) : table_(table) {}

  const Type* fresh(Demand demand = Demand::Any, const Type* fallback = nullptr);
  /// Follows bindings until the outermost part is known, or is an unbound variable.
  const Type* head(const Type* type) const;
  /// The head, or the shape of a function whose abilities are still open.
  const Type* shape(const Type* type) const;
  /// Whether nothing at all is known of it.
  bool is_open(const Type* type) const;
  Demand demand_on(const Type* type) const;

  bool demand(const Type* type, Demand demand);
  bool unify(const Type* left, const Type* right);
  /// Also lets `&mut` stand for `&`, and a function for one with fewer abilities.
  bool coerce(const Type* from, const Type* to);
  /// Binds each variable that has a fallback. False if there was none.
  bool take_fallbacks();
  /// Follows bindings throughout.
  const Type* resolve(const Type* type);

  /// In a spec, all integers are one type, and a reference is its target.
  bool in_spec = false;

 private:
  bool relate(const Type* from, const Type* to, bool may_widen);
  bool relate_parts(const Type* from, const Type* to, bool may_widen);
  bool bind(const Type* variable, const Type* type, bool is_source, bool may_widen);
  bool merge(Variable& kept, const Variable& other);
  bool occurs(const Type* variable, const Type* type);
  const Type* substitute(const Type* type);
  void spend();

  TypeTable& table_;
  std::vector<Variable> variables_;
  std::size_t work_ = 0;
};

}  // namespace assay::move
