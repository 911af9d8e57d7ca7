// What a prover needs to know of a program, found once and shared between threads.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "base/lazy.h"
#include "lang/move/compile/flow.h"
#include "lang/move/compile/program.h"
#include "lang/move/mutation/patch.h"

namespace assay::move::proof {

/// A function's flow with its loops. A position is a place in the flow's order.
struct Routine {
  std::unique_ptr<Flow> flow;
  /// By block.
  std::vector<std::size_t> positions;
  /// From the position of each loop's head to that of its last block.
  std::map<std::size_t, std::size_t> loops;
};

/// When the invariants marked `[suspendable]` must hold.
enum class Suspension : std::uint8_t { None, UntilExit, LeftToCallers };

/// A kind of resource, or a ghost variable.
struct Storage {
  /// The struct, or the variable's declaration.
  const void* origin = nullptr;
  std::vector<const Type*> arguments;
  /// Of the resource, or of the variable's value.
  const Type* type = nullptr;
  /// Set for a ghost variable.
  SpecItem ghost;
};

/// `module::name`
std::string short_name(const Declaration& declaration);
/// The value of a pragma or property that is a number or a truth.
std::optional<std::uint64_t> number_in(const Attribute* attribute);
/// Calls `visit` on the expression and all within it.
void walk(const Expr& expr, const std::function<void(const Expr&)>& visit);

class Library {
 public:
  explicit Library(const Program& program);

  const Program& program() const { return program_; }
  TypeTable& types() const { return program_.model().types(); }

  /// Its type parameters, as type arguments.
  std::vector<const Type*> own_parameters(const Function& function) const;

  /// These throw `Unsupported` if the function does not compile.
  const Routine& routine(const Function& function) const;
  /// Null if the patch leaves the function as it is.
  std::unique_ptr<Routine> patched(const Function& function, const Patch& patch) const;

  /// Those of a function or struct, typed. Throws `Unsupported` if one has an error.
  std::vector<const SpecBlock*> blocks_of(const Declaration& declaration) const;
  std::vector<const SpecBlock*> module_blocks(const Module& module) const;
  /// Types the module that declares it. Throws `Unsupported` if it has an error.
  void require_sound(const Module& module, const SpecBlock& block) const;
  /// The declaration's own, or else its module's.
  const Attribute* pragma(const Declaration& declaration, std::string_view name) const;
  bool says(const Declaration& declaration, std::string_view name, bool otherwise = false) const;
  /// Whether it has conditions of its own, or may be given some by `apply`.
  bool has_own_specs(const Function& function) const;
  /// Whether the root package has conditions that bind functions without specs.
  bool has_shared_specs() const;
  bool is_map(const Struct& structure) const;
  /// What an intrinsic map's pragma calls this function of its module; empty if nothing.
  std::pair<const Struct*, std::string_view> map_role(const Module& module,
                                                      std::string_view name) const;
  Suspension suspension_of(const Function& function) const;
  /// The modules whose global invariants may speak of this one's storage.
  std::vector<const Module*> watchers_of(const Module& module) const;

  using Instance = std::pair<const Function*, std::vector<const Type*>>;
  /// The function and all that it may call, with their type arguments.
  std::vector<Instance> reach_of(const Function& function, Types arguments) const;
  /// The resources that a call may change, with its type arguments put in.
  std::vector<const Type*> written_by(const Function& function, Types arguments) const;
  /// Whether its value may depend on storage.
  bool reads_storage(const Expr& expr) const;
  bool is_recursive(const SpecMember& function) const;
  bool is_recursive(const Function& function) const;
  bool may_emit(const Function& function) const;

  /// The storage that a module's clause mentions, which only an encoder can find.
  const std::vector<Storage>& mentions(const Module& module, std::size_t clause,
                                       const std::function<std::vector<Storage>()>& find) const;

 private:
  std::unique_ptr<Routine> prepare(const Function& function, const BodyOf& body_of) const;
  const Attribute* own_pragma(const Module& module, std::string_view owner,
                              std::string_view name) const;
  bool may_call(const Function& function,
                const std::function<bool(const Function&)>& is_wanted) const;
  /// Visits the expression, and the bodies of all that it calls.
  void walk_through_calls(const Expr& start, const std::function<void(const Expr&)>& visit) const;

  const Program& program_;
  mutable std::vector<Lazy<std::unique_ptr<Routine>>> routines_;
  mutable Lazy<std::set<const Function*>> under_suspension_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<const Module*, std::size_t>, Lazy<std::vector<Storage>>> mentions_;
  mutable std::map<const Struct*, bool> maps_;
};

}  // namespace assay::move::proof
