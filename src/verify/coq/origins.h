#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "verify/coq/graph.h"

namespace assay::verify::coq {

/// The last part of a qualified name.
std::string_view label_of(std::string_view name);

/// Leads from the nodes of a graph back to the source text that made them.
class Origins {
 public:
  Origins(const Workshop& shop, const Graph& graph) : shop_(shop), graph_(graph) {}

  /// Empty if the library's source is not to be had.
  const Outline& outline(std::size_t library) { return text_of(library).outline; }
  /// The declaration of exactly this node.
  const Declaration* declaration_of(const Node& node);
  /// Of its declaration, or else of the one that brought it about.
  Place place_of(const Node& node);
  /// What kind of assumption the node is, if it is one. `libraries` are those in sight.
  std::optional<Assumption::Kind> kind_of(const Node& node, std::span<const std::size_t> libraries);

 private:
  struct Text {
    fs::path file;
    Outline outline;
    std::map<std::string_view, const Declaration*> by_name;
    std::multimap<std::string_view, const Declaration*> by_label;
  };

  const Text& text_of(std::size_t library);
  std::string_view name_in_library(const Node& node) const;
  const Declaration* find(std::size_t library, std::string_view name);
  const Declaration* enclosing_module(const Node& node);
  bool is_included_axiom(const Node& node, std::span<const std::size_t> libraries);

  const Workshop& shop_;
  const Graph& graph_;
  std::map<std::size_t, Text> texts_;
};

}  // namespace assay::verify::coq
