// Types one function body, constant or spec block. This class is private to the folder.
#pragma once

#include <functional>
#include <list>

#include "lang/move/check/check.h"
#include "lang/move/check/inference.h"
#include "lang/move/model/scope.h"

namespace assay::move {

class Checker {
 public:
  Checker(const Model& model, const Module& module, Body& body);

  /// Types `root` as the body of something with this signature.
  void run(const Signature& signature, Expr& root);
  void run(SpecBlock& block);

 private:
  using Demand = Inference::Demand;
  using Meaning = Expr::Meaning;
  using Step = std::function<void(const Type*)>;

  struct Waiting {
    const Type* type;
    Span span;
    Step step;
  };

  struct Loop {
    std::string_view label;
    bool has_exit = false;
  };

  /// A spec within code, with what is in scope there.
  struct InnerSpec {
    SpecBlock* block = nullptr;
    std::vector<std::uint32_t> locals;
    std::vector<Alias> aliases;
  };

  // checker.cpp
  void check(Expr& expr, const Type* expected);
  /// `hint` is the type that the context wants, if it knows. The caller still has to compare.
  const Type* infer(Expr& expr, const Type* hint = nullptr);
  const Type* dispatch(Expr& expr, const Type* hint);
  void expect(Span where, const Type* found, const Type* expected);
  void demand(const Expr& expr, Demand demand);
  /// Runs `step` on the type's head, now or once inference has found it.
  void when_known(const Type* type, Span where, Step step);
  /// As `when_known`, through a reference, for a step that works out another type.
  const Type* derive(const Type* type, Span where,
                     const std::function<const Type*(const Type*)>& step);
  bool resume_waiting();
  void finish();
  void finish(Expr& expr);
  const Type* settle(const Type* type, Span where);
  const Type* written_type(const TypeSyntax& written);
  const Type* fresh() { return inference_.fresh(); }
  const Type* diverging() { return inference_.fresh(Demand::Any, &types::unit); }
  const Type* head(const Type* type) const { return inference_.head(type); }
  std::string show(const Type* type);
  void require(Version version, Span span, std::string_view feature);
  template <typename... Args>
  const Type* error(Span span, fmt::format_string<Args...> format, Args&&... args) {
    body_.diagnostics.error(span, format, std::forward<Args>(args)...);
    return &types::error;
  }

  // check_values.cpp
  const Type* number(Expr& expr);
  const Type* address(Expr& expr);
  const Type* name(Expr& expr, const Type* hint);
  const Type* built_in_constant(Expr& expr);
  const Type* tuple(Expr& expr, const Type* hint);
  const Type* vector(Expr& expr, const Type* hint);
  const Type* binary(Expr& expr);
  const Type* comparison(Expr& expr);
  const Type* arithmetic(Expr& expr, const Type* left);
  const Type* assign(Expr& expr);
  const Type* borrow(Expr& expr);
  const Type* dereference(Expr& expr);
  const Type* cast(Expr& expr);
  const Type* index(Expr& expr);
  const Type* field(Expr& expr);
  const Type* field_of(Expr& expr, const Type* owner);

  // check_control.cpp
  const Type* block(Expr& expr, const Type* hint);
  const Type* let(Expr& expr);
  const Type* branches(Expr& expr, const Type* hint);
  const Type* alternative(Expr& expr, const Type* hint, const Type* so_far);
  const Type* loop(Expr& expr);
  const Type* jump(Expr& expr);
  const Type* match(Expr& expr, const Type* hint);

  // check_calls.cpp
  const Type* call(Expr& expr, const Type* hint);
  const Type* call(Expr& expr, const Function& function);
  const Type* storage_operation(Expr& expr);
  const Type* method(Expr& expr);
  const Type* call_method(Expr& expr, const Type* receiver);
  const Type* invoke(Expr& expr);
  const Type* lambda(Expr& expr, const Type* hint);
  const Type* function_value(Expr& expr, const Function& function, const Type* hint);
  const Type* wrapped_function(const Type* type);
  const Type* wrap(Expr& expr, const Type* function, const Type* hint);
  void use(Expr& expr, const Function& function);
  Types type_arguments(const Path& path, std::size_t count);
  void arguments(Expr& expr, std::size_t first, Types parameters);

  // check_structs.cpp
  struct Constructor {
    const Struct* structure = nullptr;
    std::uint32_t variant = 0;
    const Type* type = nullptr;
  };
  bool names_variant(const Path& path, const Type* hint) const;
  std::optional<Constructor> constructor(const Path& path, const Type* hint);
  const Type* field_type(const Constructor& made, std::size_t offset);
  bool has_form(const Constructor& made, Pattern::Kind form, Span where);
  std::optional<std::uint32_t> claim_field(const Variant& variant, Span name,
                                           std::vector<bool>& seen);
  void report_missing_fields(const Variant& variant, const std::vector<bool>& seen, Span where);
  const Type* construct(Expr& expr, const Type* hint);
  const Type* variant_test(Expr& expr);

  // check_patterns.cpp
  /// With `declares`, variables are new, and come into scope.
  void match_pattern(Pattern& pattern, const Type* type, bool declares);
  void match_part(Pattern& pattern, const Type* type, bool declares);
  void match_struct(Pattern& pattern, const Type* type, bool declares);
  bool place_fields(Pattern& pattern, const Variant& variant);
  void match_variable(Pattern& pattern, const Type* type, bool declares);
  std::uint32_t declare(Span name, const Type* type);
  std::optional<std::uint32_t> find_local(std::string_view name) const;
  void reveal(std::uint32_t local);
  void leave_locals(std::size_t mark);

  // check_specs.cpp
  void enter_specs();
  const Type* inner_spec(SpecBlock* block);
  void check_inner_specs();
  void open_schema(SpecBlock& block);
  bool open_member(SpecBlock& block);
  void check_unique(Span name, const SpecItem& item);
  void declare_implicit(std::string_view name, const Type* type);
  std::vector<Local> schema_variables(const SpecItem& schema);
  void include(Expr& expr);
  void inclusions(Expr& expr);
  void settle_specs();
  void spec_members(SpecBlock& block);
  void spec_member(SpecBlock& block, SpecMember& member);
  void pragmas(const SpecMember& member);

  // check_spec_terms.cpp. The first three give null for what means the same as in code.
  const Type* spec_term(Expr& expr, const Type* hint);
  const Type* spec_name(Expr& expr);
  const Type* spec_call(Expr& expr);
  const Type* spec_built_in(Expr& expr, std::string_view shape);
  const Type* quantifier(Expr& expr);
  std::optional<SpecItem> spec_item(const Path& path);
  const Type* spec_type(const SpecItem& item, const TypeSyntax& written);
  void note_state(Span where);

  const Model& model_;
  const Module& module_;
  Body& body_;
  TypeTable& types_;
  Scope scope_;
  Inference inference_;
  const Type* result_ = &types::error;
  std::size_t parameter_count_ = 0;
  /// The locals in scope, oldest first, each with the one that it hides.
  std::vector<std::pair<std::uint32_t, std::optional<std::uint32_t>>> visible_;
  ByName<std::uint32_t> by_name_;
  std::vector<std::string_view> names_in_pattern_;
  std::vector<Loop> loops_;
  std::vector<Waiting> waiting_;
  std::vector<Expr*> expressions_;
  std::vector<Pattern*> patterns_;
  std::vector<std::pair<const Type*, Span>> written_;

  std::vector<InnerSpec> inner_specs_;
  /// Such as `result`, which no source declares.
  std::list<Source> implicit_names_;
  bool is_within_code_ = false;
  bool is_about_one_value_ = false;
  int inclusion_depth_ = 0;
  std::size_t inclusions_ = 0;
};

}  // namespace assay::move
