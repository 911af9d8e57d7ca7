#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lang/move/mutation/call_graph.h"
#include "lang/move/vm/machine.h"

namespace assay::move {

/// A function of the root package with part of its text replaced, compiled from that text.
class Patch {
 public:
  /// `replaced` lies within the function's body.
  Patch(const CallGraph& graph, const Function& function, Span replaced,
        std::string_view replacement);

  /// The first error that the package now has; empty if it compiles.
  std::string fault() const;
  /// Whether inference now gives another type to anything outside `around`, which holds the edit.
  bool retypes_beyond(Span around) const;

  const Function& function() const { return function_; }
  /// Of any function, with this patch in place.
  const Body& body_of(const Function& one) const {
    return &one == &function_ ? *body_ : program_.body(one);
  }

  /// While this lives, the machine runs the patched code.
  class Installed {
   public:
    Installed(const Patch& patch, Machine& machine);
    Installed(const Installed&) = delete;
    Installed& operator=(const Installed&) = delete;
    ~Installed();

   private:
    const Patch& patch_;
    Machine& machine_;
  };

 private:
  struct Part {
    const Function* function = nullptr;
    std::unique_ptr<Code> code;
    Uses uses;
  };

  void check_acquires_in(const Part& changed);

  const Program& program_;
  const Function& function_;
  Source text_;
  std::unique_ptr<Body> body_;
  /// The function itself, or those into which it is inlined.
  std::vector<Part> parts_;
  Diagnostics diagnostics_;
};

}  // namespace assay::move
