// The faults that are put into Move code.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "lang/move/mutation/call_graph.h"

namespace assay::move {

/// Where two give the same text, the earlier names it.
enum class Mutation : std::uint8_t {
  // move-mutator's own.
  Condition,
  Binary,
  Swap,
  Unary,
  Literal,
  LoopExit,
  DeleteStatement,
  // assay's.
  DeleteAssert,
  DeleteCall,
  DeleteAssignment,
  ReplaceBody,
};

inline constexpr std::array<std::string_view, 11> mutation_names{
    "if_else_replacement",  "binary_operator_replacement",
    "binary_operator_swap", "unary_operator_replacement",
    "literal_replacement",  "break_continue_replacement",
    "delete_statement",     "delete_assert",
    "delete_call",          "delete_assignment",
    "replace_body"};

/// The names of the operators in one of move-mutator's modes. Throws if there is no such mode.
std::vector<std::string> operators_of_mode(std::string_view mode);

struct Edit {
  Mutation mutation = Mutation::Condition;
  Span span;
  std::string replacement;
  /// A run that evaluates no part of this expression cannot notice the edit.
  Span expression;
  /// How much it tells if no test notices; higher is more.
  int weight = 0;
};

/// In the order of `Mutation`. `orders_any_type` also turns `==` on other types than integers
/// into `<` and its kin, which only some toolchains compile.
std::vector<Edit> edits_of(const CallGraph& graph, const Function& function, bool orders_any_type);

}  // namespace assay::move
