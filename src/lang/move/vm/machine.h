#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "lang/move/compile/program.h"
#include "lang/move/vm/heap.h"
#include "lang/move/vm/instance.h"
#include "lang/move/vm/world.h"

namespace assay::move {

/// A function of a dependency was called, and turned out not to compile.
struct BadDependency : std::exception {
  explicit BadDependency(Diagnostics faults) : diagnostics(std::move(faults)) {}
  Diagnostics diagnostics;
};

struct Outcome {
  std::optional<Failure> failure;
  /// They last until the machine is reset.
  std::vector<Value> results;
  /// What each argument that is a reference refers to; null for the others.
  std::vector<const Value*> targets;
  std::uint64_t steps = 0;
};

/// Whether each instruction of a piece of code has run.
using Hits = std::vector<std::uint8_t>;

/// Runs a program's functions on one thread. Each worker has its own, and reuses it.
class Machine {
 public:
  struct Options {
    Limits limits;
    std::uint64_t seed = 0;
    bool records_coverage = false;
    /// Null for one that assay does not have.
    NativeFunction (*find_native)(const Function&) = nullptr;
  };

  Machine(const Program& program, const Options& options);

  /// Empties the world. This must follow a failure, before the next run.
  void reset();
  /// An address stands for a signer where one is wanted. Throws `BadDependency`.
  Outcome run(const Function& function, Types type_arguments,
              std::span<const ConstantValue> arguments);
  /// Runs `code` in the place of the function's own; with null, its own again. Reset first.
  void replace(const Function& function, const Code* code);
  void limit_steps(std::uint64_t steps) { options_.limits.steps = steps; }
  /// The root package's code that has run since the last call.
  std::vector<std::pair<const Code*, Hits>> take_hits();

  const Program& program() const { return program_; }
  const Options& options() const { return options_; }
  Heap& heap() { return heap_; }
  Meter& meter() { return meter_; }
  World& world() { return world_; }

  Instance& instance(const Function& function, Types type_arguments, const Code* lambda = nullptr);
  std::vector<Failure::Call> trace() const;
  /// Fails if a dynamic call has re-entered the resource's module, which may hold references to it.
  void require_unlocked(const Type* resource) const;

 private:
  struct Frame {
    Instance* instance = nullptr;
    /// The instruction under way.
    const Instruction* at = nullptr;
    Value* registers = nullptr;
    /// It counts among the entries into its module.
    bool has_entered = false;
    bool locks = false;
  };

  enum class Dispatch : std::uint8_t { Static, Closure, ByName };

  // machine.cpp
  void prepare(Instance& instance);
  void resolve(Instance& from, std::uint32_t link);
  Value argument(const Type* type, const ConstantValue& value);
  void enter_module(Frame& frame, Dispatch dispatch);
  void leave_module(const Frame& frame);
  void locate(Failure& failure) const;

  // interpreter.cpp
  template <bool RecordsCoverage>
  void execute();
  Value* free_registers() const;
  void push_frame(Instance& callee, Value* registers, Dispatch dispatch);
  void call(const Instruction& instruction);
  void call_closure(const Instruction& instruction);
  void start(Instance& callee, Value* arguments, Dispatch dispatch);
  void call_native(Instance& callee, Value* arguments);
  /// False when the outermost function has returned.
  bool finish(const Instruction& instruction);
  void make_closure(const Instruction& instruction);
  void use_storage(const Instruction& instruction);
  Instance::Resolved& linked(std::uint32_t link);
  std::span<const std::uint32_t> list(std::uint32_t offset) const;

  struct Free {
    void operator()(Value* cells) const;
  };

  const Program& program_;
  Options options_;
  Meter meter_;
  Heap heap_;
  World world_;
  std::map<const Code*, Hits> hits_;
  /// One instance of each piece of code that has hits.
  std::vector<const Instance*> entered_;
  /// By function.
  std::vector<std::vector<std::unique_ptr<Instance>>> instances_;
  std::size_t instance_count_ = 0;
  std::map<const Function*, const Code*> replacements_;

  /// Cells above the top frame hold words, so a call need not clear its registers.
  std::unique_ptr<Value, Free> stack_;
  std::vector<Frame> frames_;
  /// The first frame stands for whoever called `run`.
  Frame* top_ = nullptr;
  const Function* running_native_ = nullptr;
  std::vector<Value> results_;
  /// By module: how many times it has been entered from another, or through a function value.
  std::vector<std::uint32_t> entries_;
  std::uint32_t locks_ = 0;
};

inline constexpr std::size_t stack_cells = 1 << 21;
/// Room for these is always left above the top frame. A function type has no more parts.
inline constexpr std::size_t most_arguments = most_type_nodes + 64;

}  // namespace assay::move
