// Which references borrow from which, as in "The Move Borrow Checker" (Blackshear, Mitchell,
// Nowacki and Qadeer, 2022). A reference is named by its register, so that states can be compared
// without renaming, and one that has no edge takes no room.
#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/diagnostic.h"

namespace assay::move {

class BorrowGraph {
 public:
  using Node = std::uint32_t;
  /// A field; or, from `frame`, a local or a resource.
  using Label = std::uint32_t;
  /// A longer path is cut, and its edge becomes weak.
  using Labels = boost::container::static_vector<Label, 8>;

  /// What all locals and resources are borrowed from.
  static constexpr Node frame = ~0U;

  struct Reference {
    Node node = 0;
    bool is_mutable = false;
  };

  struct Edge {
    Node parent = 0;
    Reference child;
    /// The child is exactly at `path`. Otherwise it is somewhere beneath.
    bool is_strong = false;
    Labels path;
    Span made_at;
  };

  std::span<const Edge> edges() const { return edges_; }
  /// A borrow of `parent` that may overlap `label`; of any part, with no label.
  const Edge* borrower(Node parent, std::optional<Label> label, bool only_mutable) const;
  const Edge* borrower_of_whole(Node parent) const;

  /// Also makes `child` the parent of whatever was borrowed at or beneath `label`.
  void add_strong(Node parent, std::optional<Label> label, Reference child, Span at);
  void add_weak(Node parent, std::optional<Label> label, Reference child, Span at);
  /// Its children pass to its parents.
  void release(Node node);
  void rename(Node from, Node to);
  /// Releases all but `frame` and these, which are sorted.
  void keep_only(std::span<const Node> live);
  /// Whether this changed.
  bool join(const BorrowGraph& other);

 private:
  bool add(const Edge& edge);

  std::vector<Edge> edges_;
};

}  // namespace assay::move
