// Parameterised tests.
#include <algorithm>

#include "lang/p/compile/context.h"

namespace assay::p {
namespace {

using Kind = Node::Kind;
/// For each parameter, which of its values.
using Choice = std::vector<std::size_t>;

constexpr std::size_t most_tests = 100'000;
constexpr std::size_t most_combinations = 2'000'000;

Value truth(bool value) { return Value::of(Tag::Bool, std::int64_t{value}); }

Value combine(std::string_view mark, std::int64_t left, std::int64_t right) {
  const auto wrapped = [](std::uint64_t number) {
    return Value::of(Tag::Int, std::int64_t{static_cast<std::int32_t>(number)});
  };
  const std::map<std::string_view, Value> results{
      {"+", wrapped(left + right)},
      {"-", wrapped(left - right)},
      {"*", wrapped(left * right)},
      {"/", right == 0 ? Value{} : wrapped(left / right)},
      {"%", right == 0 ? Value{} : wrapped(left % right)},
      {"<", truth(left < right)},
      {"<=", truth(left <= right)},
      {">", truth(left > right)},
      {">=", truth(left >= right)},
      {"==", truth(left == right)},
      {"!=", truth(left != right)},
      {"&&", truth((left & right) != 0)},
      {"||", truth((left | right) != 0)}};
  return results.contains(mark) ? results.at(mark) : Value{};
}

class Expander {
 public:
  Expander(Context& context, const TestSyntax& written) : context_(context), written_(written) {}

  std::vector<Test> run(const Test& plain) {
    read_values();
    std::vector<Choice> choices = allowed_choices();
    if (choices.empty()) {
      fail(written_.name, "no values of this test's parameters meet its `assume`");
    }
    const std::size_t strength = !written_.strength ? values_.size()
                                 : written_.strength.text() == "pairwise"
                                     ? std::min<std::size_t>(2, values_.size())
                                     : context_.integer(written_.strength);
    if (written_.strength && (strength < 1 || strength > values_.size())) {
      fail(written_.strength, "this must be from 1 to the number of parameters");
    }
    std::vector<Test> tests;
    for (const Choice& choice : strength == values_.size() ? choices : cover(choices, strength)) {
      Test& test = tests.emplace_back(plain);
      for (std::size_t at = 0; at < choice.size(); ++at) {
        const Value value = values_[at][choice[at]];
        test.name += fmt::format(
            "{}{}_{}", at == 0 ? "___" : "__", written_.parameters[at].name,
            value.tag == Tag::Bool
                ? fmt::format("{}", value.bits != 0)
                : fmt::format("{}{}", value.bits < 0 ? "neg" : "", std::abs(value.bits)));
        test.arguments.emplace_back(slots_[at], value);
      }
    }
    return tests;
  }

 private:
  [[noreturn]] void fail(Span where, std::string message) {
    context_.diagnostics.add(where, std::move(message));
    throw Abandoned();
  }

  void read_values() {
    std::size_t count = 1;
    for (const Node& parameter : written_.parameters) {
      const Variable* declared = context_.require(context_.parameters, parameter.name, "`param`");
      if (declared == nullptr ||
          !positions_.add(parameter.name, values_.size(), context_.diagnostics)) {
        throw Abandoned();
      }
      slots_.push_back(index_of(declared->operand));
      values_.emplace_back();
      for (const Node& item : parameter[0].items) {
        const Value value = evaluate(item, {});
        if (value.tag == Tag::Int &&
            std::ranges::count(values_.back(), value.bits, &Value::bits) > 0) {
          fail(item.span, "this value is listed twice");
        }
        values_.back().push_back(value);
        context_.require_assignable(
            declared->type,
            primitive(values_.back().back().tag == Tag::Bool ? Type::Kind::Bool : Type::Kind::Int),
            item.span);
      }
      count *= values_.back().size();
      if (count > most_tests) {
        fail(parameter.name,
             fmt::format("the parameters have more than the limit of {} combinations", most_tests));
      }
    }
  }

  Value evaluate(const Node& node, const Choice& choice) {
    if (node.kind == Kind::Integer) {
      return Value::of(Tag::Int, std::min<std::int64_t>(context_.integer(node.span), INT32_MAX));
    }
    if (node.kind == Kind::Boolean) {
      return truth(node.span.text() == "true");
    }
    if (const std::size_t* at = positions_.find(node.name.text());
        node.kind == Kind::Name && at != nullptr && *at < choice.size()) {
      return values_[*at][choice[*at]];
    }
    if (node.kind != Kind::Unary && node.kind != Kind::Binary) {
      fail(node.span,
           "only numbers, truth values, operators and this test's parameters can stand here");
    }
    const std::string_view mark = node.name.text();
    const bool is_logical = mark == "!" || mark == "&&" || mark == "||";
    const Value left = node.kind == Kind::Binary
                           ? evaluate(node[0], choice)
                           : Value::of(is_logical ? Tag::Bool : Tag::Int, std::int64_t{0});
    if (left.tag == Tag::Bool && mark == (left.bits != 0 ? "||" : "&&")) {
      return left;
    }
    const Value right = evaluate(node.items.back(), choice);
    const Value result = combine(mark == "!" ? "==" : mark, left.bits, right.bits);
    if (left.tag != right.tag || result.tag == Tag::Null ||
        (is_logical != (left.tag == Tag::Bool) && mark != "==" && mark != "!=")) {
      fail(node.span, fmt::format("`{}` cannot be applied to these values", mark));
    }
    return result;
  }

  /// The first parameter varies fastest.
  std::vector<Choice> allowed_choices() {
    std::vector<Choice> all;
    Choice choice(values_.size());
    for (std::size_t carry = 0; carry <= choice.size();) {
      const Value allowed =
          written_.assumption ? evaluate(written_.assumption, choice) : truth(true);
      if (allowed.tag != Tag::Bool) {
        fail(written_.assumption.span, "expected `bool`, but found `int`");
      }
      if (allowed.bits != 0) {
        all.push_back(choice);
      }
      for (carry = 0; carry < choice.size() && ++choice[carry] == values_[carry].size(); ++carry) {
        choice[carry] = 0;
      }
      carry += carry == choice.size() ? 1 : 0;
    }
    return all;
  }

  /// As PChecker does: each time, the first choice that has most combinations not yet met.
  std::vector<Choice> cover(const std::vector<Choice>& choices, std::size_t strength) {
    std::vector<std::vector<std::size_t>> combinations_of(choices.size());
    std::vector<std::vector<std::size_t>> choices_with;
    std::vector<bool> among(values_.size());
    std::fill_n(among.begin(), strength, true);
    do {
      std::map<Choice, std::size_t> numbers;
      for (std::size_t at = 0; at < choices.size(); ++at) {
        Choice part(among.size());
        std::ranges::transform(choices[at], among, part.begin(), std::multiplies<std::size_t>());
        const std::size_t number = numbers.try_emplace(part, choices_with.size()).first->second;
        choices_with.resize(std::max(choices_with.size(), number + 1));
        choices_with[number].push_back(at);
        combinations_of[at].push_back(number);
      }
      if (combinations_of[0].size() * choices.size() > most_combinations) {
        fail(written_.strength,
             fmt::format("this is past the limit of {} combinations to cover", most_combinations));
      }
    } while (std::prev_permutation(among.begin(), among.end()));

    std::vector<std::size_t> gains(choices.size(), combinations_of[0].size());
    std::vector<Choice> chosen;
    for (auto best = gains.begin(); *best > 0; best = std::ranges::max_element(gains)) {
      chosen.push_back(choices[best - gains.begin()]);
      for (const std::size_t combination : combinations_of[best - gains.begin()]) {
        for (const std::size_t other : std::exchange(choices_with[combination], {})) {
          --gains[other];
        }
      }
    }
    return chosen;
  }

  Context& context_;
  const TestSyntax& written_;
  Names<std::size_t> positions_;
  std::vector<std::uint32_t> slots_;
  std::vector<std::vector<Value>> values_;
};

}  // namespace

std::vector<Test> expand_parameters(Context& context, const TestSyntax& written,
                                    const Test& plain) {
  try {
    return Expander(context, written).run(plain);
  } catch (const Abandoned&) {
    return {};
  }
}

}  // namespace assay::p
