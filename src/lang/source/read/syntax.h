// The one place that knows tree-sitter.
#pragma once

#include <tree_sitter/api.h>

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "lang/source/language.h"

namespace assay::source {

/// May be absent, and then has no kind, text or children.
class Node {
 public:
  Node() = default;
  Node(TSNode node, const std::string_view* text) : node_(node), text_(text) {}

  explicit operator bool() const { return node_.id != nullptr; }
  bool operator==(const Node& other) const { return node_.id == other.node_.id; }

  std::string_view kind() const { return *this ? ts_node_type(node_) : ""; }
  bool is(std::string_view wanted) const { return kind() == wanted; }
  std::uint32_t begin() const { return *this ? ts_node_start_byte(node_) : 0; }
  std::uint32_t end() const { return *this ? ts_node_end_byte(node_) : 0; }
  std::string_view text() const { return *this ? text_->substr(begin(), end() - begin()) : ""; }

  Node field(std::string_view name) const;
  /// The named ones, without comments.
  std::vector<Node> children() const;
  /// With keywords and punctuation.
  std::vector<Node> tokens() const;
  Node first() const;
  /// The first token or child of this kind.
  Node child(std::string_view wanted) const;
  /// The first node beneath that the grammar could not follow.
  Node first_error() const;

  /// Visits each named node with its ancestors before it, and its children if `visit` says so.
  void walk(const std::function<bool(std::span<const Node>)>& visit) const;

 private:
  TSNode node_{};
  /// Of the whole file.
  const std::string_view* text_ = nullptr;
};

class Syntax {
 public:
  /// `text` must outlive this.
  Syntax(Language language, std::string_view text);

  /// Absent if the parser gave up.
  Node root() const { return tree_ ? Node(ts_tree_root_node(tree_.get()), &text_) : Node(); }

 private:
  std::string_view text_;
  std::unique_ptr<TSTree, decltype(&ts_tree_delete)> tree_{nullptr, ts_tree_delete};
};

}  // namespace assay::source
