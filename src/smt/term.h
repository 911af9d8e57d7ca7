// Formulas over integers and uninterpreted functions, shared and simplified as they are built.
#pragma once

// g++ 12 reports overflows inside Boost's small-number buffer that cannot happen.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif
#include <boost/multiprecision/cpp_int.hpp>
#pragma GCC diagnostic pop

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace assay::smt {

using Number = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                             boost::multiprecision::et_off>;

inline Number power_of_two(unsigned exponent) { return Number(1) << exponent; }

/// Both ends belong to it.
struct Range {
  Number least;
  Number most;
};

struct Sort {
  bool is_truth = false;
  /// A solver is told that every value lies within it.
  std::optional<Range> range;
};

/// An uninterpreted function or constant.
struct Symbol {
  std::string name;
  Sort sort;
  std::size_t index = 0;
};

enum class Op : std::uint8_t {
  Constant,
  Apply,
  Bound,
  Not,
  And,
  Or,
  Choice,
  Equal,
  Less,
  Add,
  Subtract,
  Multiply,
  /// These two are Euclid's. A divisor of 0 gives a value that nothing may depend on.
  Divide,
  Remainder,
  /// In two's complement without end.
  BitAnd,
  BitOr,
  BitXor,
  /// The body, then the variables.
  ForAll,
};

struct Node;
class Terms;

/// Equal terms are one node, so `==` compares their structure.
class Term {
 public:
  Term() = default;
  explicit Term(const Node* node) : node_(node) {}

  const Node* operator->() const { return node_; }
  bool is_set() const { return node_ != nullptr; }
  bool is_constant() const;
  bool is_true() const;
  bool is_false() const;
  std::size_t id() const;

  friend bool operator==(Term, Term) = default;
  struct Older {
    bool operator()(Term left, Term right) const { return left.id() < right.id(); }
  };

 private:
  const Node* node_ = nullptr;
};

struct Node {
  Op op = Op::Constant;
  std::vector<Term> operands;
  /// Of a constant, where true is 1; or which bound variable this is.
  Number value;
  const Symbol* symbol = nullptr;
  Sort sort;
  /// The bound variables that no quantifier within binds, oldest first.
  std::vector<Term> open;
  /// In order of making, so an operand's is lower.
  std::size_t id = 0;
  Terms* owner = nullptr;
};

inline bool Term::is_constant() const { return node_->op == Op::Constant; }
inline bool Term::is_true() const { return is_constant() && node_->value != 0; }
inline bool Term::is_false() const { return is_constant() && node_->value == 0; }
inline std::size_t Term::id() const { return node_->id; }

struct TooManyTerms : std::exception {};

/// Owns the terms of one thread's problem. Throws `TooManyTerms` past a limit.
class Terms {
 public:
  Terms() = default;
  Terms(const Terms&) = delete;
  Terms& operator=(const Terms&) = delete;

  Term truth(bool value);
  Term number(Number value);
  /// A name stands for one symbol, which keeps the sort that it is first given.
  Term apply(const std::string& name, const Sort& sort, std::vector<Term> arguments = {});
  Term bound(bool is_truth);
  Term make(Op op, std::vector<Term> operands);
  std::size_t size() const { return nodes_.size(); }

 private:
  struct Hash {
    std::size_t operator()(const Node* node) const;
  };
  struct Same {
    bool operator()(const Node* left, const Node* right) const;
  };

  Term intern(Node node);

  std::deque<Node> nodes_;
  boost::unordered_flat_set<const Node*, Hash, Same> known_;
  std::map<std::string, Symbol> symbols_;
};

Term operator!(Term operand);
Term operator&&(Term left, Term right);
Term operator||(Term left, Term right);
Term operator+(Term left, Term right);
Term operator-(Term left, Term right);
Term operator*(Term left, Term right);
Term operator/(Term left, Term right);
Term operator%(Term left, Term right);
Term operator<(Term left, Term right);
inline Term operator<=(Term left, Term right) { return !(right < left); }
inline Term operator+(Term left, int right) { return left + left->owner->number(right); }
inline Term operator-(Term left, int right) { return left - left->owner->number(right); }
inline Term implies(Term premise, Term conclusion) { return !premise || conclusion; }
Term equal(Term left, Term right);
Term choice(Term condition, Term if_true, Term if_false);
Term within(Term term, const Range& range);
/// 0 <= index < size
Term is_index(Term index, Term size);
Term for_all(std::span<const Term> variables, Term body);

/// Of any operator from `Not` to `BitXor`.
Number compute(Op op, std::span<const Number> operands);

/// Each term beneath `roots` once, operands first, without going beneath those that `enters`
/// refuses.
std::vector<Term> parts_of(std::span<const Term> roots,
                           const std::function<bool(Term)>& enters = {});

}  // namespace assay::smt
