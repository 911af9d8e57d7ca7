// Checks a function's body and emits its code, in one pass.
#pragma once

#include "lang/p/compile/context.h"

namespace assay::p {

class BodyCompiler {
 public:
  BodyCompiler(Context& context, FunctionScope& scope)
      : context_(context),
        diagnostics_(context.diagnostics),
        scope_(scope),
        function_(*scope.function) {}

  void run();

 private:
  using Kind = Node::Kind;
  using TypeKind = Type::Kind;
  /// The jumps that are to land at one place.
  using Jumps = std::vector<std::size_t>;

  struct Term {
    Operand operand = 0;
    const Type* type = primitive(TypeKind::Error);
  };
  struct Exits {
    Jumps breaks;
    Jumps continues;
    /// In the C# that PChecker makes, a `break` in a case leaves only the `receive`.
    bool is_receive = false;
  };

  // body.cpp
  std::size_t emit(Span span, const Instruction& instruction);
  void emit_mark(Span span);
  std::uint32_t here() const { return static_cast<std::uint32_t>(function_.code.size()); }
  void land(const Jumps& jumps);
  std::uint32_t list(std::span<const std::uint32_t> items);
  Operand temporary();
  /// Gives the instruction a new temporary for its result.
  Term produce(Span span, Instruction instruction, const Type* type);
  /// A temporary that holds the value whatever becomes of the variables.
  Term pinned(Term term, Span span);
  Operand null();
  void declare_locals(const Node& body, bool is_inner);
  const Variable* find_variable(std::string_view name) const;
  void note(Effect effect, Span where) { scope_.effects.emplace(effect, where); }
  Term mismatch(const Node& node, const Type* found, std::string_view wanted);
  static bool has_call(const Node& node);

  // statements.cpp
  void statement(const Node& node);
  void choice(const Node& node);
  void loop(const Node& node);
  void leave_loop(const Node& node);
  void assertion(const Node& node);
  void print(const Node& node);
  void give_back(const Node& node);
  void emit_event(const Node& node);
  void go_to(const Node& node);
  void receive(const Node& node);
  void receive_case(const Node& node, Operand payload, std::vector<std::uint32_t>& table);
  void require_no_result(const Node& node);
  void check_payload(const Type* wanted, std::span<const Node> written, std::span<const Term> given,
                     Span where);

  // places.cpp
  void update(const Node& node);
  /// Evaluates its indexes, and adds the instructions that will open it to `path`.
  const Type* place(const Node& node, std::vector<Instruction>& path);
  Operand detached(const Node& node, const Type* wanted, Operand root);
  /// Fills in `c`, `d` and `tag`, and gives the field's type.
  const Type* select_field(const Node& node, const Type* whole, Instruction& instruction);

  // expressions.cpp
  Term value(const Node& node);
  Term value(const Node& node, const Type* wanted);
  /// Each is taken as it stands, before a later one can change it.
  std::vector<Term> values(std::span<const Node> nodes, const std::vector<bool>& only_printed = {});
  /// For a value that is only printed. Its parts are evaluated, since that can fail, but a string
  /// is put together only for a trace.
  Term printed(const Node& node);
  std::uint32_t list_of(std::span<const Term> terms);
  std::pair<Term, Term> sides(const Node& node);
  Term literal(const Node& node);
  Term name(const Node& node);
  Term tuple(const Node& node);
  Term index(const Node& node);
  Term measure(const Node& node);
  Term choose(const Node& node);
  Term create(const Node& node);
  Term call(const Node& node);
  Term cast(const Node& node);
  Term convert(const Node& node, Term operand, const Type* to);
  Term arithmetic(const Node& node);
  Term format(const Node& node, std::span<const Term> arguments);

  // conditions.cpp
  static bool is_test(const Node& node);
  Term truth_value(const Node& node);
  /// Jumps if the condition is `when`, and else falls through.
  void branch(const Node& node, bool when, Jumps& jumps);
  Instruction comparison(const Node& node, bool when);

  Context& context_;
  Diagnostics& diagnostics_;
  FunctionScope& scope_;
  Function& function_;
  /// Innermost last.
  std::vector<Names<Variable>> locals_;
  std::vector<Exits> exits_;
  std::uint32_t registers_ = 0;
  /// The last instruction that a jump lands on.
  std::uint32_t landing_ = 0;
};

}  // namespace assay::p
