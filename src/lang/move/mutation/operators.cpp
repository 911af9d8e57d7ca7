#include "lang/move/mutation/operators.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "lang/move/mutation/patch.h"
#include "lang/move/syntax/lexer.h"

namespace assay::move {
namespace {

using Kind = Expr::Kind;
using enum Operator;

/// By `Mutation`. A dropped check tells most, and a changed literal least.
constexpr std::array<int, mutation_names.size()> weights{60, 50,  25, 55, 20, 45,
                                                         80, 100, 90, 70, 85};
constexpr int weight_of_abort_code = 5;
constexpr int weight_of_exposure = 4;

/// The first and last of operators that replace each other.
constexpr std::array<std::pair<Operator, Operator>, 5> groups{{{Add, Remainder},
                                                               {BitAnd, BitXor},
                                                               {ShiftLeft, ShiftRight},
                                                               {Equal, GreaterEqual},
                                                               {And, Or}}};

bool is_commutative(Operator op) {
  return std::ranges::count(std::array{Add, Multiply, Equal, NotEqual, BitOr, BitAnd, BitXor}, op) >
         0;
}

/// Of a literal or named constant that is not a vector.
const Integer* value_of(const Expr& expr) {
  if (expr.kind == Kind::Number || expr.kind == Kind::Boolean || expr.kind == Kind::Address) {
    return expr.number;
  }
  if (expr.kind != Kind::Name || expr.constant == nullptr) {
    return nullptr;
  }
  const std::optional<ConstantValue>& value = expr.constant->value;
  return value && !value->is_vector ? &value->number : nullptr;
}

bool is_unsigned_zero(const Expr& expr) {
  const Integer* value = value_of(expr);
  return value != nullptr && *value == Integer{} && expr.type->is(Type::Kind::Integer) &&
         !is_signed(expr.type->width);
}

/// The comparisons with zero that move-mutator knows to mean the same.
bool is_same_test(const Expr& expr, Operator other) {
  const auto is = [&](Operator from, Operator to) { return expr.op == from && other == to; };
  return (is_unsigned_zero(expr[1]) &&
          (is(Equal, LessEqual) || is(NotEqual, Greater) || is(Greater, NotEqual))) ||
         (is_unsigned_zero(expr[0]) &&
          (is(Equal, GreaterEqual) || is(NotEqual, Less) || is(Less, NotEqual)));
}

/// Its first token within any parentheses.
Span first_token(Span span) {
  Lexeme next = lex(span.source->text(), span.begin);
  while (next.token == Token::LeftParen) {
    next = lex(span.source->text(), next.end);
  }
  return {span.source, next.begin, next.end};
}

std::optional<std::string> default_of(const Type* type, const Module& within) {
  switch (type->kind) {
    case Type::Kind::Bool:
      return "false";
    case Type::Kind::Integer:
      return "0";
    case Type::Kind::Address:
      return "@0x0";
    case Type::Kind::Vector:
      return "vector[]";
    case Type::Kind::Tuple: {
      std::vector<std::string> items;
      for (const Type* item : type->arguments) {
        const auto text = default_of(item, within);
        if (!text) {
          return std::nullopt;
        }
        items.push_back(*text);
      }
      return fmt::format("({})", fmt::join(items, ", "));
    }
    default:
      break;
  }
  const bool is_foreign = type->structure != nullptr && type->structure->module != &within;
  const std::string name = is_foreign ? full_name(*type->structure) : "";
  if (name == "0x1::option::Option") {
    return "0x1::option::none()";
  }
  return name == "0x1::string::String" ? std::optional("0x1::string::utf8(b\"\")") : std::nullopt;
}

class Mutator {
 public:
  Mutator(const CallGraph& graph, const Function& function, bool orders_any_type)
      : graph_(graph), function_(function), orders_any_type_(orders_any_type) {}

  std::vector<Edit> run() {
    const Expr& body = *graph_.program().body(function_).root;
    visit(body, false);
    replace_body(body);
    std::ranges::stable_sort(edits_, {}, &Edit::mutation);
    return std::move(edits_);
  }

 private:
  Edit& add(Mutation mutation, Span span, std::string replacement, Span expression) {
    const bool is_exposed = function_.is_entry || function_.visibility == Visibility::Public;
    const int weight =
        in_abort_code_ > 0 ? weight_of_abort_code : weights.at(static_cast<std::size_t>(mutation));
    return edits_.emplace_back(Edit{mutation, span, std::move(replacement), expression,
                                    weight + (is_exposed ? weight_of_exposure : 0)});
  }
  Edit& replace(Mutation mutation, const Expr& expr, std::string replacement) {
    return add(mutation, expr.span, std::move(replacement), expr.span);
  }

  void visit(const Expr& expr, bool is_statement) {
    mutate(expr, is_statement);
    for (std::size_t at = 0; at < expr.operands.size(); ++at) {
      const bool is_code = expr.kind == Kind::Abort || (expr.kind == Kind::Assert && at == 1);
      const Nesting nesting(in_abort_code_, is_code ? 1 : 0);
      visit(expr[at], expr.kind == Kind::Block && at + 1 < expr.operands.size());
    }
  }

  void mutate(const Expr& expr, bool is_statement) {
    switch (expr.kind) {
      case Kind::Binary:
        replace_operator(expr, "");
        return swap_operands(expr);
      case Kind::Assign:
        replace_operator(expr, "=");
        if (expr.op != None && expr[1].is_local()) {
          swap_operands(expr);
        }
        return remove(Mutation::DeleteAssignment, expr);
      case Kind::Bind:
        return remove(Mutation::DeleteAssignment, expr);
      case Kind::Not:
        add(Mutation::Unary, first_token(expr.span), " ", expr.span);
        return;
      case Kind::Assert:
        replace_condition(expr[0]);
        return remove(Mutation::DeleteAssert, expr);
      case Kind::If:
      case Kind::While:
        return replace_condition(expr[0]);
      case Kind::Break:
      case Kind::Continue:
        if (!expr.name) {
          replace(Mutation::LoopExit, expr, expr.kind == Kind::Break ? "continue" : "break");
          replace(Mutation::LoopExit, expr, "{}");
        }
        return;
      case Kind::Abort:
        return remove(Mutation::DeleteStatement, expr);
      case Kind::Let:
        if (expr.pattern->kind == Pattern::Kind::Wildcard && !expr.operands.empty() &&
            expr[0].kind == Kind::Call) {
          remove(Mutation::DeleteCall, expr);
        }
        return;
      case Kind::Call:
      case Kind::Invoke:
        return remove_call(expr, is_statement);
      default:
        return replace_literal(expr);
    }
  }

  void replace_operator(const Expr& expr, std::string_view suffix) {
    const bool has_order = orders_any_type_ || expr[0].type->is(Type::Kind::Integer);
    for (const auto& [first, last] : groups) {
      for (Operator other = first; expr.op >= first && expr.op <= last && other <= last;
           other = static_cast<Operator>(static_cast<int>(other) + 1)) {
        const bool orders = other >= Less && other <= GreaterEqual;
        if (other != expr.op && !is_same_test(expr, other) &&
            (!orders || has_order || expr.op >= Less)) {
          add(Mutation::Binary, expr.name, fmt::format("{}{}", name_of(other), suffix), expr.span);
        }
      }
    }
  }

  void swap_operands(const Expr& expr) {
    const Span left = expr[0].span;
    const Span right = expr[1].span;
    if (!is_commutative(expr.op)) {
      add(Mutation::Swap, join(left, right), fmt::format("{} {} {}", right, expr.name, left),
          expr.span);
    }
  }

  void replace_condition(const Expr& condition) {
    replace(Mutation::Condition, condition, "true");
    replace(Mutation::Condition, condition, "false");
    replace(Mutation::Condition, condition, fmt::format("!({})", condition.span));
  }

  void replace_literal(const Expr& expr) {
    const Integer* value = value_of(expr);
    if (value == nullptr) {
      return;
    }
    const auto offer = [&](const Integer& other, std::string text) {
      if (other != *value) {
        replace(Mutation::Literal, expr, std::move(text));
      }
    };
    if (expr.type->is(Type::Kind::Bool)) {
      offer(Integer::of(0), "false");
      offer(Integer::of(1), "true");
    } else if (expr.type->is(Type::Kind::Address)) {
      offer({}, "@0x0");
      offer(greatest(Width::U256), "@0x" + std::string(64, 'F'));
    } else if (const Width width = expr.type->width; width == Width::U256) {
      offer({}, "0u256");
      offer(greatest(width), to_decimal(greatest(width)) + "u256");
    } else {
      for (const Integer& other :
           {Integer{}, greatest(width), apply(Add, width, *value, Integer::of(1)).value_or(*value),
            apply(Subtract, width, *value, Integer::of(1)).value_or(*value)}) {
        offer(other, to_decimal(other));
      }
    }
  }

  void remove_call(const Expr& expr, bool is_statement) {
    const bool only_prints =
        expr.function != nullptr && expr.function->module->is_standard("debug");
    if (expr.meaning == Expr::Meaning::MoveTo) {
      remove(Mutation::DeleteStatement, expr);
    } else if ((is_statement || expr.type->is_unit()) && !only_prints) {
      remove(Mutation::DeleteCall, expr);
    }
  }

  void remove(Mutation mutation, const Expr& expr) {
    Edit& edit = replace(mutation, expr, "{}");
    if (mutation != Mutation::DeleteStatement) {
      keep_acquires(edit, expr.span, fmt::format("{{ if (false) {{ {}; }} }}", expr.span));
    }
  }

  void replace_body(const Expr& body) {
    const auto plain = default_of(function_.result, *function_.module);
    if (!plain) {
      return;
    }
    const Span first = body[0].span;
    const bool is_unit = function_.result->is_unit();
    for (const std::string& value : {*plain, *plain == "false" ? std::string("true") : *plain}) {
      if (body.operands.size() > 1 || first.text() != (is_unit ? "}" : value)) {
        Edit& edit = replace(Mutation::ReplaceBody, body, is_unit ? "{}" : "{ " + value + " }");
        if (function_.is_inline) {
          keep_acquires(edit, body.span,
                        fmt::format("{{ if (true) {} else {} }}", value, body.span));
        } else {
          keep_acquires(edit, first, fmt::format("if (true) return {}; {}", value, first));
        }
      }
    }
  }

  /// An `acquires` that is no longer needed does not compile. A deleted access check often takes
  /// the last use with it, so then the code is left in place but never run.
  void keep_acquires(Edit& edit, Span span, std::string replacement) const {
    if ((function_.is_inline || !function_.acquires.empty()) &&
        contains(Patch(graph_, function_, edit.span, edit.replacement).fault(),
                 "does not acquire")) {
      edit.span = span;
      edit.replacement = std::move(replacement);
    }
  }

  const CallGraph& graph_;
  const Function& function_;
  bool orders_any_type_;
  int in_abort_code_ = 0;
  std::vector<Edit> edits_;
};

}  // namespace

std::vector<std::string> operators_of_mode(std::string_view mode) {
  using enum Mutation;
  static const std::map<std::string_view, std::vector<Mutation>> modes{
      {"light", {Swap, LoopExit, DeleteStatement}},
      {"medium", {Swap, LoopExit, DeleteStatement, Literal}},
      {"medium-only", {Literal}},
      {"heavy", {Swap, LoopExit, DeleteStatement, Literal, Unary, Binary, Condition}},
      {"heavy-only", {Unary, Binary, Condition}}};
  const auto found = modes.find(mode);
  if (found == modes.end()) {
    throw Error("there is no mode `{}`; there are {}", mode,
                fmt::join(modes | std::views::keys, ", "));
  }
  std::vector<std::string> names;
  for (const Mutation mutation : found->second) {
    names.emplace_back(mutation_names.at(static_cast<std::size_t>(mutation)));
  }
  return names;
}

std::vector<Edit> edits_of(const CallGraph& graph, const Function& function, bool orders_any_type) {
  return Mutator(graph, function, orders_any_type).run();
}

}  // namespace assay::move
