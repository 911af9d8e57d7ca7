// All the modules of a program, with their names and signatures resolved.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <map>
#include <memory>
#include <span>

#include "base/lazy.h"
#include "lang/move/model/types.h"
#include "lang/move/package/package.h"
#include "lang/move/syntax/parse.h"

namespace assay::move {

template <typename Value>
using ByName = boost::unordered_flat_map<std::string_view, Value, std::hash<std::string_view>>;

/// At most one is set.
struct Member {
  const Function* function = nullptr;
  const Struct* structure = nullptr;
  const Constant* constant = nullptr;

  explicit operator bool() const {
    return function != nullptr || structure != nullptr || constant != nullptr;
  }
};

/// What a name brought in by `use` stands for.
struct Alias {
  Span name;
  /// Null if the `use` has an error.
  const Module* module = nullptr;
  /// Absent for the module itself.
  Span member;
};

struct Body;

struct ModuleSpecs {
  Arena arena;
  std::vector<SpecBlock*> blocks;
  ByName<SpecItem> items;
  Diagnostics diagnostics;
  /// One for each block, made by `checked_specs`.
  mutable Lazy<std::vector<std::shared_ptr<Body>>> checked;

  std::optional<SpecItem> find(std::string_view name) const;
};

struct Module : ModuleSyntax {
  Module(ModuleSyntax syntax, const Package& owner)
      : ModuleSyntax(std::move(syntax)), package(&owner) {}

  const Package* package;
  Integer numeric_address;
  std::uint32_t index = 0;
  bool is_in_root = false;
  ByName<Member> members;
  ByName<Alias> module_aliases;
  ByName<Alias> member_aliases;
  std::vector<const Module*> friend_modules;
  mutable Lazy<std::unique_ptr<ModuleSpecs>> parsed_specs;

  Member member(std::string_view wanted) const;
  /// Whether this is `0x1::wanted`.
  bool is_standard(std::string_view wanted) const {
    return name.text() == wanted && numeric_address == Integer::of(1);
  }
  /// `0x1::name`
  std::string full_name() const;
};

/// `0x1::module::name`
std::string full_name(const Declaration& declaration);
bool is_visible(const Declaration& declaration, const Module& from);

class Model {
 public:
  /// The first package is the root. The packages must outlive the model.
  Model(std::span<const Package> packages, Dialect dialect, Diagnostics& diagnostics);

  const Dialect& dialect() const { return dialect_; }
  bool has(Version version) const { return dialect_.version >= version; }
  TypeTable& types() const { return types_; }
  std::deque<Module>& modules() { return modules_; }
  const std::deque<Module>& modules() const { return modules_; }
  std::size_t function_count() const { return function_count_; }

  const Module* find_module(const Integer& address, std::string_view name) const;
  const Module* standard_module(std::string_view name) const {
    return find_module(Integer::of(1), name);
  }
  const ModuleSpecs& specs_of(const Module& module) const;

 private:
  void add_module(ModuleSyntax syntax, const Package& package, Diagnostics& diagnostics);
  void add_specs(ModuleSyntax syntax, const Package& package, Diagnostics& diagnostics);
  void declare_members(Module& module, Diagnostics& diagnostics);
  void declare_aliases(Module& module, Diagnostics& diagnostics) const;
  void resolve_signatures(Module& module, Diagnostics& diagnostics) const;

  Dialect dialect_;
  Arena arena_;
  mutable TypeTable types_;
  std::deque<Module> modules_;
  std::map<std::pair<std::string_view, Integer>, Module*> by_name_;
  std::uint32_t function_count_ = 0;
  std::uint32_t struct_count_ = 0;
};

}  // namespace assay::move
