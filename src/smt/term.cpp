#include "smt/term.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

namespace assay::smt {

namespace {

/// Some hundreds of megabytes, and far more than a solver could take.
constexpr std::size_t most_terms = 400'000;
/// Wider ranges are of no use, and grow fast under multiplication.
constexpr unsigned widest_range = 1100;

Number modulus(const Number& left, const Number& right) {
  if (right == 0) {
    return 0;
  }
  const Number rest = left % right;
  return rest < 0 ? rest + abs(right) : rest;
}

Range range_of_bits(Op op, const Range& left, const Range& right) {
  const Number most =
      std::max({abs(left.least), abs(left.most), abs(right.least), abs(right.most)});
  const Number top = power_of_two(most == 0 ? 0 : static_cast<unsigned>(msb(most)) + 1);
  if (left.least < 0 || right.least < 0) {
    return {-top, top - 1};
  }
  return {0, op == Op::BitAnd ? std::min(left.most, right.most) : top - 1};
}

std::optional<Range> range_of(Op op, std::span<const Term> operands) {
  const auto& left = operands[operands.size() - 2]->sort.range;
  const auto& right = operands.back()->sort.range;
  const bool has_divisor = right && right->least > 0;
  if (op == Op::Remainder && has_divisor) {
    return Range{0, right->most - 1};
  }
  if (!left || !right) {
    return std::nullopt;
  }
  switch (op) {
    case Op::Choice:
      return Range{std::min(left->least, right->least), std::max(left->most, right->most)};
    case Op::Add:
      return Range{left->least + right->least, left->most + right->most};
    case Op::Subtract:
      return Range{left->least - right->most, left->most - right->least};
    case Op::Multiply: {
      const auto [least, most] = std::minmax({left->least * right->least, left->least * right->most,
                                              left->most * right->least, left->most * right->most});
      return Range{least, most};
    }
    case Op::Divide: {
      if (has_divisor && left->least >= 0) {
        return Range{left->least / right->most, left->most / right->least};
      }
      const Number most = std::max(abs(left->least), abs(left->most));
      return Range{left->least >= 0 && right->least >= 0 ? Number(0) : -most, most};
    }
    case Op::Remainder:
      return Range{0, std::max(abs(right->least), abs(right->most))};
    default:
      return range_of_bits(op, *left, *right);
  }
}

bool is(Term term, int value) { return term.is_constant() && term->value == value; }

bool are_opposite(Term left, Term right) {
  return (left->op == Op::Not && left->operands[0] == right) ||
         (right->op == Op::Not && right->operands[0] == left);
}

/// `And` or `Or`, of which `decides` settles the value.
Term connect(Op op, bool decides, Term left, Term right) {
  if (left.is_constant() || right.is_constant()) {
    const auto [known, other] =
        left.is_constant() ? std::pair(left, right) : std::pair(right, left);
    return known.is_true() == decides ? known : other;
  }
  if (are_opposite(left, right)) {
    return left->owner->truth(decides);
  }
  return left == right ? left : left->owner->make(op, {left, right});
}

bool is_choice_of_constants(Term term) {
  return term->op == Op::Choice && term->operands[1].is_constant() &&
         term->operands[2].is_constant();
}

}  // namespace

std::size_t Terms::Hash::operator()(const Node* node) const {
  std::size_t hash = static_cast<std::size_t>(node->op) + std::hash<Number>()(node->value);
  boost::hash_combine(hash, node->symbol);
  for (const Term operand : node->operands) {
    boost::hash_combine(hash, operand.id());
  }
  return hash;
}

bool Terms::Same::operator()(const Node* left, const Node* right) const {
  return left->op == right->op && left->symbol == right->symbol && left->value == right->value &&
         left->sort.is_truth == right->sort.is_truth && left->operands == right->operands;
}

Term Terms::intern(Node node) {
  if (const auto found = known_.find(&node); found != known_.end()) {
    return Term(*found);
  }
  if (nodes_.size() >= most_terms) {
    throw TooManyTerms();
  }
  for (const Term operand : node.operands) {
    std::vector<Term> both;
    std::ranges::set_union(node.open, operand->open, std::back_inserter(both), Term::Older());
    node.open = std::move(both);
  }
  if (node.op == Op::ForAll) {
    std::erase_if(node.open, [&](Term one) {
      return std::ranges::count(std::span(node.operands).subspan(1), one) > 0;
    });
  }
  node.id = nodes_.size();
  node.owner = this;
  Node& kept = nodes_.emplace_back(std::move(node));
  if (kept.op == Op::Bound) {
    kept.open.emplace_back(&kept);
  }
  known_.insert(&kept);
  return Term(&kept);
}

Term Terms::truth(bool value) { return intern({.value = value ? 1 : 0, .sort = {true}}); }

Term Terms::number(Number value) {
  Sort sort{false, Range{value, value}};
  return intern({.value = std::move(value), .sort = std::move(sort)});
}

Term Terms::apply(const std::string& name, const Sort& sort, std::vector<Term> arguments) {
  const Symbol& symbol =
      symbols_.try_emplace(name, Symbol{name, sort, symbols_.size()}).first->second;
  return intern(
      {.op = Op::Apply, .operands = std::move(arguments), .symbol = &symbol, .sort = symbol.sort});
}

Term Terms::bound(bool is_truth) {
  return intern({.op = Op::Bound, .value = nodes_.size(), .sort = {is_truth}});
}

Term Terms::make(Op op, std::vector<Term> operands) {
  const bool is_truth =
      op == Op::Choice ? operands[1]->sort.is_truth : op <= Op::Less || op == Op::ForAll;
  if (std::ranges::all_of(operands, &Term::is_constant)) {
    std::vector<Number> values;
    std::ranges::transform(operands, std::back_inserter(values),
                           [](Term one) { return one->value; });
    const Number value = compute(op, values);
    return is_truth ? truth(value != 0) : number(value);
  }
  const bool commutes = op == Op::Equal || op == Op::Add || op == Op::Multiply ||
                        (op >= Op::BitAnd && op <= Op::BitXor);
  // A constant goes last.
  if (commutes && std::pair(operands[1].is_constant(), operands[1].id()) <
                      std::pair(operands[0].is_constant(), operands[0].id())) {
    std::swap(operands[0], operands[1]);
  }
  auto range = is_truth ? std::nullopt : range_of(op, operands);
  if (range && range->least == range->most) {
    return number(range->least);
  }
  if (range && msb(range->most - range->least) > widest_range) {
    range.reset();
  }
  return intern({.op = op, .operands = std::move(operands), .sort = {is_truth, std::move(range)}});
}

Number compute(Op op, std::span<const Number> operands) {
  const Number& left = operands.front();
  const Number& right = operands.back();
  const auto truth = [](bool holds) { return Number(holds ? 1 : 0); };
  switch (op) {
    case Op::Not:
      return truth(left == 0);
    case Op::Choice:
      return left != 0 ? operands[1] : right;
    case Op::Equal:
      return truth(left == right);
    case Op::Less:
      return truth(left < right);
    case Op::Add:
      return left + right;
    case Op::Subtract:
      return left - right;
    case Op::Multiply:
      return left * right;
    case Op::Divide:
      return right == 0 ? Number(0) : (left - modulus(left, right)) / right;
    case Op::Remainder:
      return modulus(left, right);
    case Op::And:
    case Op::BitAnd:
      return left & right;
    case Op::Or:
    case Op::BitOr:
      return left | right;
    default:
      return left ^ right;
  }
}

Term operator!(Term operand) {
  return operand->op == Op::Not ? operand->operands[0] : operand->owner->make(Op::Not, {operand});
}

Term operator&&(Term left, Term right) { return connect(Op::And, false, left, right); }
Term operator||(Term left, Term right) { return connect(Op::Or, true, left, right); }

Term operator+(Term left, Term right) {
  if (is(left, 0) || is(right, 0)) {
    return is(left, 0) ? right : left;
  }
  if (right.is_constant() && left->op == Op::Add && left->operands[1].is_constant()) {
    return left->operands[0] + (left->operands[1] + right);
  }
  return left->owner->make(Op::Add, {left, right});
}

Term operator-(Term left, Term right) {
  Terms& terms = *left->owner;
  if (right.is_constant() && (right->value == 0 || left->op == Op::Add)) {
    return left + terms.number(-right->value);
  }
  return left == right ? terms.number(0) : terms.make(Op::Subtract, {left, right});
}

Term operator*(Term left, Term right) {
  if (is(left, 1) || is(right, 0)) {
    return right;
  }
  return is(right, 1) || is(left, 0) ? left : left->owner->make(Op::Multiply, {left, right});
}

Term operator/(Term left, Term right) {
  return is(right, 1) ? left : left->owner->make(Op::Divide, {left, right});
}

Term operator%(Term left, Term right) {
  const auto& range = left->sort.range;
  const bool is_less =
      right.is_constant() && range && range->least >= 0 && range->most < right->value;
  return is_less ? left : left->owner->make(Op::Remainder, {left, right});
}

Term operator<(Term left, Term right) {
  const auto& low = left->sort.range;
  const auto& high = right->sort.range;
  if (left == right || (low && high && (low->most < high->least || low->least >= high->most))) {
    return left->owner->truth(left != right && low && high && low->most < high->least);
  }
  return left->owner->make(Op::Less, {left, right});
}

Term equal(Term left, Term right) {
  const auto& one = left->sort.range;
  const auto& other = right->sort.range;
  if (left == right || (one && other && (one->most < other->least || other->most < one->least))) {
    return left->owner->truth(left == right);
  }
  if (left.is_constant()) {
    std::swap(left, right);
  }
  if (right.is_constant() && right->sort.is_truth) {
    return right.is_true() ? left : !left;
  }
  if (right.is_constant() && is_choice_of_constants(left)) {
    return choice(left->operands[0], equal(left->operands[1], right),
                  equal(left->operands[2], right));
  }
  return left->owner->make(Op::Equal, {left, right});
}

Term choice(Term condition, Term if_true, Term if_false) {
  if (condition.is_constant() || if_true == if_false) {
    return condition.is_false() ? if_false : if_true;
  }
  if (condition->op == Op::Not) {
    return choice(!condition, if_false, if_true);
  }
  if (if_true->sort.is_truth && if_true.is_constant()) {
    return if_true.is_true() ? condition || if_false : !condition && if_false;
  }
  if (if_true->sort.is_truth && if_false.is_constant()) {
    return if_false.is_true() ? !condition || if_true : condition && if_true;
  }
  return condition->owner->make(Op::Choice, {condition, if_true, if_false});
}

Term within(Term term, const Range& range) {
  return term->owner->number(range.least) <= term && term <= term->owner->number(range.most);
}

Term is_index(Term index, Term size) { return index->owner->number(0) <= index && index < size; }

Term for_all(std::span<const Term> variables, Term body) {
  std::vector<Term> operands{body};
  std::ranges::copy_if(variables, std::back_inserter(operands),
                       [&](Term one) { return std::ranges::count(body->open, one) > 0; });
  return operands.size() == 1 ? body : body->owner->make(Op::ForAll, std::move(operands));
}

std::vector<Term> parts_of(std::span<const Term> roots, const std::function<bool(Term)>& enters) {
  std::vector<Term> found;
  boost::unordered_flat_set<std::size_t> seen;
  for (std::vector<Term> waiting(roots.begin(), roots.end()); !waiting.empty();) {
    const Term next = waiting.back();
    waiting.pop_back();
    if (seen.insert(next.id()).second) {
      found.push_back(next);
      if (!enters || enters(next)) {
        waiting.insert(waiting.end(), next->operands.begin(), next->operands.end());
      }
    }
  }
  std::ranges::sort(found, Term::Older());
  return found;
}

}  // namespace assay::smt
