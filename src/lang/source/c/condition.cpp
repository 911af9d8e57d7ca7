#include "lang/source/c/condition.h"

#include <cstdint>

#include "base/diagnostic.h"
#include "lang/source/types.h"

namespace assay::source {
namespace {

/// Wide enough for both `intmax_t` and `uintmax_t`, so that limits compare rightly.
__extension__ using Value = __int128;
__extension__ using Bits = unsigned __int128;

constexpr int deepest = 200;

struct Operator {
  std::string_view text;
  int precedence;
  Value (*apply)(Value, Value);
};

constexpr std::array<Operator, 18> operators{{
    {"||", 1, [](Value a, Value b) -> Value { return a != 0 || b != 0; }},
    {"&&", 2, [](Value a, Value b) -> Value { return a != 0 && b != 0; }},
    {"|", 3, [](Value a, Value b) { return a | b; }},
    {"^", 4, [](Value a, Value b) { return a ^ b; }},
    {"&", 5, [](Value a, Value b) { return a & b; }},
    {"==", 6, [](Value a, Value b) -> Value { return a == b; }},
    {"!=", 6, [](Value a, Value b) -> Value { return a != b; }},
    {"<", 7, [](Value a, Value b) -> Value { return a < b; }},
    {">", 7, [](Value a, Value b) -> Value { return a > b; }},
    {"<=", 7, [](Value a, Value b) -> Value { return a <= b; }},
    {">=", 7, [](Value a, Value b) -> Value { return a >= b; }},
    {"<<", 8, [](Value a, Value b) { return Value(Bits(a) << (b & 63)); }},
    {">>", 8, [](Value a, Value b) { return a >> (b & 63); }},
    {"+", 9, [](Value a, Value b) { return Value(Bits(a) + Bits(b)); }},
    {"-", 9, [](Value a, Value b) { return Value(Bits(a) - Bits(b)); }},
    {"*", 10, [](Value a, Value b) { return Value(Bits(a) * Bits(b)); }},
    {"/", 10,
     [](Value a, Value b) { return b == 0 || b == -1 ? Value(Bits(a) * Bits(b)) : a / b; }},
    {"%", 10, [](Value a, Value b) { return b == 0 || b == -1 ? 0 : a % b; }},
}};

class Evaluator {
 public:
  explicit Evaluator(std::span<const std::string> tokens) : tokens_(tokens) {}

  // conditional = binary ["?" conditional ":" conditional]
  Value conditional() {
    const Nesting nesting(depth_);
    const Value condition = binary(1);
    if (!accept("?")) {
      return condition;
    }
    const Value chosen = conditional();
    accept(":");
    const Value otherwise = conditional();
    return condition != 0 ? chosen : otherwise;
  }

 private:
  std::string_view peek() const { return tokens_.empty() ? "" : std::string_view(tokens_[0]); }
  std::string_view take() {
    const std::string_view token = peek();
    tokens_ = tokens_.subspan(tokens_.empty() ? 0 : 1);
    return token;
  }
  bool accept(std::string_view token) { return peek() == token && !take().empty(); }

  Value binary(int least) {
    Value left = unary();
    while (true) {
      const auto* const found = std::ranges::find(operators, peek(), &Operator::text);
      if (found == operators.end() || found->precedence < least) {
        return left;
      }
      take();
      left = found->apply(left, binary(found->precedence + 1));
    }
  }

  Value unary() {
    const Nesting nesting(depth_);
    if (depth_ > deepest) {
      tokens_ = {};
    }
    const std::string_view token = take();
    if (token == "(") {
      const Value inner = conditional();
      accept(")");
      return inner;
    }
    if (is_among(token, {"!", "-", "~", "+"})) {
      const Bits operand = Bits(unary());
      return Value(token == "!"   ? Bits(operand == 0)
                   : token == "-" ? -operand
                   : token == "~" ? ~operand
                                  : operand);
    }
    if (token.size() == 3 && token[0] == '\'') {
      return static_cast<unsigned char>(token[1]);
    }
    for (int open = accept("(") ? 1 : 0; open > 0 && !tokens_.empty();) {
      const std::string_view inner = take();
      open += int{inner == "("} - int{inner == ")"};
    }
    return token == "true" ? 1 : std::strtoull(std::string(token).c_str(), nullptr, 0);
  }

  std::span<const std::string> tokens_;
  int depth_ = 0;
};

}  // namespace

bool evaluate_condition(std::span<const std::string> tokens) {
  return Evaluator(tokens).conditional() != 0;
}

}  // namespace assay::source
