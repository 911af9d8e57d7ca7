#pragma once

#include <memory>
#include <vector>

#include "base/parallel.h"
#include "lang/move/compile/flow.h"

namespace assay::move {

/// What a function's body uses, once its inline calls are expanded.
struct Uses {
  struct Call {
    const Function* function = nullptr;
    std::vector<const Type*> type_arguments;
    Span span;
    /// Made by a function value, perhaps later or never.
    bool is_deferred = false;
  };

  std::vector<Call> calls;
  /// The resources that it borrows or removes itself.
  std::vector<std::pair<const Struct*, Span>> resources;
};

using UsesOf = std::function<const Uses&(const Function&)>;
/// The resources that a call may borrow or remove, each with the place that leads to it.
using Acquired = std::vector<std::pair<const Struct*, Span>>;

Acquired find_acquired(const Function& function, const UsesOf& uses_of);

struct Compiled {
  /// Null if there are diagnostics.
  std::unique_ptr<Code> code;
  Diagnostics diagnostics;
};

/// Packages, of which each function is parsed, checked and compiled when it is first needed.
/// Safe to share between threads.
class Program {
 public:
  /// The first package is the root. If this adds diagnostics, nothing may be compiled.
  Program(std::vector<Package> packages, Dialect dialect, Diagnostics& diagnostics);

  std::span<const Package> packages() const { return packages_; }
  const Package& root() const { return packages_.front(); }
  const Model& model() const { return model_; }

  const Body& body(const Function& function) const;
  /// These are for functions that are neither native nor inline.
  const Uses& uses(const Function& function) const;
  const Compiled& compiled(const Function& function) const;
  const Acquired& acquired_by(const Function& function) const;

  /// Compiles `function` afresh, with the bodies that `body_of` gives for it and for the inline
  /// functions that it calls. The program is not changed: a `Machine` can be told to run this.
  Compiled recompile(const Function& function, const BodyOf& body_of, Uses& uses) const;

 private:
  struct Lowered {
    std::unique_ptr<Flow> flow;
    Diagnostics diagnostics;
    Uses uses;
  };

  struct Stages {
    Lazy<std::unique_ptr<Body>> body;
    Lazy<Lowered> lowered;
    Lazy<Compiled> compiled;
    Lazy<Acquired> acquired;
  };

  Lowered& lowered(const Function& function) const;
  Compiled finish(std::unique_ptr<Flow> flow, Diagnostics diagnostics) const;
  std::unique_ptr<Code> compile(Flow& flow, Diagnostics& diagnostics) const;

  std::vector<Package> packages_;
  Model model_;
  mutable std::vector<Stages> stages_;
};

/// Compares a function's `acquires` with what it does acquire.
void check_acquires(const Model& model, const Function& function, const Acquired& acquired,
                    Diagnostics& diagnostics);

/// Checks all of the root package, as its compiler would. `diagnostics` are those that the
/// program was made with.
void check_root(const Program& program, Workers& workers, Diagnostics& diagnostics);

}  // namespace assay::move
