// The faults that can be put into a P model.
#pragma once

#include <array>

#include "lang/p/model.h"

namespace assay::p {

enum class Mutation : std::uint8_t {
  DeleteSend,
  RedirectSend,
  Guard,
  Operator,
  Literal,
  TargetState,
  Payload,
  DeleteCall,
  DeleteAssignment,
};

/// Where Move has the same operator, it has the same name.
inline constexpr std::array<std::string_view, 9> mutation_names{
    "delete_send",         "redirect_send",
    "if_else_replacement", "binary_operator_replacement",
    "literal_replacement", "target_state_replacement",
    "payload_replacement", "delete_call",
    "delete_assignment"};

struct Edit {
  Mutation mutation = Mutation::DeleteSend;
  Span span;
  std::string replacement;
  /// The site that a run must reach for the edit to matter.
  Span site;
};

/// A state or a function.
struct Part {
  /// `Machine::name`, or `global::name`.
  std::string name;
  Span span;
  std::vector<Edit> edits;
};

/// Of the system itself: not its monitors, its test drivers or the projects that it includes.
std::vector<Part> parts_to_mutate(const Model& model);

}  // namespace assay::p
