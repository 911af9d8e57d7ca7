// From a typed body to a flow. This class is private to the folder.
#pragma once

#include <boost/container/small_vector.hpp>

#include "lang/move/compile/flow.h"

namespace assay::move {

class Lowering {
 public:
  Lowering(const Model& model, const Function& function, const BodyOf& body_of,
           Diagnostics& diagnostics);

  std::unique_ptr<Flow> run();

 private:
  using Kind = Step::Kind;
  using Registers = boost::container::small_vector<Register, 4>;
  struct Frame;

  struct Variable {
    Register reg = 0;
    /// The register refers to the value. So it is in a guard, before the arm has been chosen.
    bool is_indirect = false;
    /// A lambda given to an inline function has no register, and is expanded where it is called.
    const Expr* lambda = nullptr;
    Frame* home = nullptr;
  };

  /// One use of a body: the function's own, or an expansion of an inline one.
  struct Frame {
    const Function* function = nullptr;
    const Body* body = nullptr;
    const Frame* caller = nullptr;
    std::uint32_t expansion = 0;
    Types type_arguments;
    std::vector<Variable> variables;
  };

  /// Lowers in another frame for a while, from which `return` cannot leave.
  class Visit {
   public:
    Visit(Lowering& lowering, Frame& frame)
        : lowering_(lowering),
          outer_(std::exchange(lowering.frame_, &frame)),
          nesting_(lowering.visits_) {}
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { lowering_.frame_ = outer_; }

   private:
    Lowering& lowering_;
    Frame* outer_;
    Nesting nesting_;
  };

  struct Loop {
    BlockId again = 0;
    BlockId after = 0;
  };

  enum class Binding : std::uint8_t { Declare, Assign, Peek };

  // lowering.cpp
  const Body& body_of(const Function& function);
  std::unique_ptr<Flow> finish(const Expr& body, const Type* result);
  const Type* concrete(const Type* type) const;
  Types concrete(Types types);
  const Type* type_of(Register reg) const { return flow_->registers[reg].type; }
  Register temporary(const Type* type, Span name = {});
  Registers temporaries(const Type* type);
  Register reference_to(const Type* target, bool is_mutable);
  Step& add(Kind kind, Span span, const Registers& targets, const Registers& sources);
  void constant(Span span, Register target, ConstantValue value);
  void assign(Span span, Register target, Register source);
  BlockId new_block();
  void place(BlockId block);
  void jump(BlockId to, Span span = {});
  void require_access(const Struct& structure, Span where, std::string_view deed);
  void require_home(const Struct& structure, Span where, std::string_view deed);

  // lower_values.cpp
  void into(const Expr& expr, const Registers& targets);
  void compute(const Expr& expr, const Registers& targets);
  /// With `kept`, in a register of its own, which later operands cannot change.
  Register value(const Expr& expr, bool kept = false, const Type* wanted = nullptr);
  Registers operands(std::span<Expr* const> exprs, Types wanted = {});
  void name(const Expr& expr, Register target);
  void binary(const Expr& expr, Register target);
  void construct(const Expr& expr, Register target);
  void assignment(const Expr& expr);
  Register borrow(const Expr& place, bool is_mutable, Span span);
  Register through(const Expr& owner, bool is_mutable);
  Register borrow_field(Register owner, std::string_view field, const Type* reference, Span span);
  void require_mutable(Register reference, Span where);

  // lower_control.cpp
  void control(const Expr& expr, const Registers& targets);
  void branch(const Expr& condition, BlockId if_true, BlockId if_false);
  void test_variants(const Expr& expr, BlockId if_true, BlockId if_false);
  void truth_value(const Expr& expr, Register target);
  void choose(const Expr& expr, const Registers& targets);
  void assertion(const Expr& expr);
  void abort_with(Span span, std::uint64_t code);
  void loop(const Expr& expr);
  void spec(const SpecBlock* block);
  void let(const Expr& expr);
  void match(const Expr& expr, const Registers& targets);
  void probe(const Pattern& pattern, Register reference, BlockId otherwise);
  void bind_all(const Pattern& pattern, const Expr& source, Binding binding);
  void bind(const Pattern& pattern, Register source, Binding binding);
  void take_apart(const Pattern& pattern, Register source, Binding binding);
  Register declare(const Pattern& variable);
  void declare_all(const Pattern& pattern);

  // lower_calls.cpp
  void call(const Expr& expr, const Registers& targets);
  void storage(const Expr& expr, const Registers& targets);
  Step& storage_step(Kind kind, const Expr& expr, const Registers& targets,
                     const Registers& sources);
  void expand(const Expr& expr, const Registers& targets);
  Variable inline_argument(const Expr& argument, const Type* type, Span name);
  void invoke(const Expr& expr, const Registers& targets);
  void function_value(const Expr& expr, Register target);
  void closure(const Expr& expr, Register target);
  void lift(const Expr& lambda, Register target);
  std::unique_ptr<Flow> lift_operation(const Expr& named);
  void require_abilities(const Step& closure, Abilities most);
  void require_visible(const Expr& call);

  const Model& model_;
  const Function& function_;
  const BodyOf& body_of_;
  Diagnostics& diagnostics_;
  std::unique_ptr<Flow> flow_ = std::make_unique<Flow>();
  Frame* frame_ = nullptr;
  BlockId current_ = 0;
  Registers results_;
  std::vector<Loop> loops_;
  int visits_ = 0;
  int depth_ = 0;
  std::size_t work_ = 0;
};

}  // namespace assay::move
