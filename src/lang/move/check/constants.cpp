#include <algorithm>

#include "lang/move/check/checker.h"

namespace assay::move {
namespace {

using Kind = Expr::Kind;

/// Counts the expressions within constants that refer to each other.
constexpr int deepest_nesting = 2000;
/// Constants that list each other can double at each step.
constexpr std::size_t most_values = 4'000'000;

bool is_constant_type(const Type* type) {
  return type->is(Type::Kind::Vector) ? is_constant_type(type->element())
                                      : type->kind <= Type::Kind::Address || type == &types::error;
}

std::size_t size_of(const ConstantValue& value) {
  std::size_t size = 1;
  for (const ConstantValue& item : value.items) {
    size += size_of(item);
  }
  return size;
}

ConstantValue truth(bool value) { return {Integer::of(value ? 1 : 0)}; }

class Folder {
 public:
  Folder(const Model& model, Module& module, Diagnostics& diagnostics)
      : model_(model), module_(module), diagnostics_(diagnostics) {}

  void run() {
    for (Constant& constant : module_.constants) {
      states_.emplace(&constant, State{&constant});
    }
    for (const Constant& constant : module_.constants) {
      define(constant);
    }
  }

 private:
  struct State {
    Constant* constant = nullptr;
    bool is_started = false;
    bool is_finished = false;
  };

  void define(const Constant& constant) {
    State& state = states_.at(&constant);
    if (std::exchange(state.is_started, true)) {
      if (!state.is_finished) {
        diagnostics_.error(constant.name, "`{}` is defined in terms of itself", constant.name);
      }
      return;
    }
    if (!is_constant_type(constant.type)) {
      diagnostics_.error(constant.written->span,
                         "a constant is an integer, a bool, an address, or a vector of those");
    }
    Body body;
    Checker(model_, module_, body).run({.result = constant.type}, *constant.definition);
    diagnostics_.add(body.diagnostics);
    try {
      if (body.root != nullptr && is_constant_type(constant.type)) {
        state.constant->value = fold(*body.root);
      }
    } catch (const Abandoned&) {
      state.constant->value.reset();
    }
    state.is_finished = true;
  }

  [[noreturn]] void fail(const Expr& expr, std::string message) {
    diagnostics_.add(expr.span, std::move(message));
    throw Abandoned();
  }

  ConstantValue fold(const Expr& expr) {
    const Nesting nesting(depth_);
    if (depth_ > deepest_nesting || values_ > most_values) {
      fail(expr, "this constant is past the limit of nesting or size");
    }
    switch (expr.kind) {
      case Kind::Number:
      case Kind::Boolean:
      case Kind::Address:
        return {*expr.number};
      case Kind::Bytes:
        return ConstantValue::of_bytes(expr.bytes);
      case Kind::Annotate:
        return fold(expr[0]);
      case Kind::Not:
        return truth(fold(expr[0]) == truth(false));
      case Kind::Negate:
        return fitted(expr, fold(expr[0]).number.negated());
      case Kind::Cast:
        return fitted(expr, fold(expr[0]).number);
      case Kind::Binary:
        return binary(expr);
      case Kind::Block:
        return block(expr);
      case Kind::Tuple:
      case Kind::Vector: {
        ConstantValue vector{.is_vector = true};
        for (const Expr* item : expr.operands) {
          vector.items.push_back(fold(*item));
        }
        return vector;
      }
      default:
        return named(expr);
    }
  }

  ConstantValue named(const Expr& expr) {
    if (expr.constant == nullptr) {
      fail(expr, "a constant is made of literals, operators, casts and other constants");
    }
    define(*expr.constant);
    if (!expr.constant->value) {
      throw Abandoned();
    }
    values_ += size_of(*expr.constant->value);
    return *expr.constant->value;
  }

  ConstantValue block(const Expr& expr) {
    ConstantValue last;
    for (const Expr* item : expr.operands) {
      last = fold(*item);
    }
    return last;
  }

  ConstantValue fitted(const Expr& expr, const std::optional<Integer>& value) {
    if (!value || !fits(*value, expr.type->width)) {
      fail(expr, fmt::format("this has no value in `{}`", describe(expr.type)));
    }
    return {*value};
  }

  ConstantValue binary(const Expr& expr) {
    const ConstantValue left = fold(expr[0]);
    const ConstantValue right = fold(expr[1]);
    if (is_arithmetic(expr.op)) {
      return fitted(expr, apply(expr.op, expr.type->width, left.number, right.number));
    }
    if (is_comparison(expr.op)) {
      return truth(holds(expr.op, left <=> right));
    }
    return left == truth(expr.op == Operator::And) ? right : left;
  }

  const Model& model_;
  Module& module_;
  Diagnostics& diagnostics_;
  std::map<const Constant*, State> states_;
  int depth_ = 0;
  std::size_t values_ = 0;
};

}  // namespace

void check_constants(Model& model, Diagnostics& diagnostics) {
  for (Module& module : model.modules()) {
    Folder(model, module, diagnostics).run();
  }
}

}  // namespace assay::move
