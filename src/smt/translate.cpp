// Terms as SMT-LIB. Over integers, `&` is a function of which little is known. Over bit vectors,
// each term is signed and wide enough never to overflow.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "smt/query.h"

namespace assay::smt {

namespace {

/// Holds any of Move's integers, and a sum of some.
constexpr unsigned unranged_width = 260;
constexpr unsigned widest_vector = 700;

unsigned width_of(const Range& range) {
  const Number most = std::max(abs(range.least), abs(range.most));
  return most == 0 ? 2 : static_cast<unsigned>(msb(most)) + 2;
}

class Translator {
 public:
  Translator(const Query& query, Encoding encoding)
      : query_(query),
        uses_bits_(encoding == Encoding::BitVectors),
        parts_(parts_of(query.roots())) {}

  std::optional<Translation> run() {
    if (uses_bits_ && !find_widths()) {
      return std::nullopt;
    }
    std::string& text = result_.text;
    std::set<const Symbol*> declared;
    std::set<const Symbol*> limited;
    std::string claims;
    for (const Term part : parts_) {
      if (part->op == Op::Apply && declared.insert(part->symbol).second) {
        declare(part);
      }
      if (part->op == Op::Apply && part->sort.range && part->open.empty()) {
        claims += limit(name_of(part), part);
      } else if (part->op == Op::Apply && part->sort.range && limited.insert(part->symbol).second) {
        limit_everywhere(part);
      }
    }
    text += uses_bits_ ? "" : "(declare-fun bitand (Int Int) Int)\n";
    std::string any;
    for (std::size_t at = 0; at < query_.goals.size(); ++at) {
      text += fmt::format("(declare-const g{} Bool)\n", at);
      claims += fmt::format("(=> g{} {})", at, name_of(query_.goals[at]));
      any += fmt::format(" g{}", at);
    }
    for (std::size_t at = 0; at < query_.wanted.size(); ++at) {
      text += fmt::format("(declare-const w{} {})\n", at, sort_of(query_.wanted[at]));
      claims += fmt::format("(= w{} {})", at, name_of(query_.wanted[at]));
    }
    // Ground terms are named once at the top, even those that only a quantifier uses.
    std::vector<Term> ground;
    std::ranges::copy_if(parts_, std::back_inserter(ground),
                         [](Term one) { return one->open.empty(); });
    const std::string all =
        scoped(ground, fmt::format("(and {} {} (or{}))", name_of(query_.facts), claims, any));
    text += fmt::format("(assert {})\n", all);
    return std::move(result_);
  }

 private:
  bool find_widths() {
    for (const Term part : parts_) {
      if (part->op == Op::Bound) {
        return false;
      }
      widths_[part.id()] = part->sort.is_truth ? 0 : find_width(part);
      if (width(part) > widest_vector) {
        return false;
      }
      for (const Term argument : part->op == Op::Apply ? part->operands : std::vector<Term>()) {
        argument_width_ = std::max(argument_width_, width(argument));
      }
    }
    return true;
  }

  unsigned find_width(Term term) {
    if (term->sort.range) {
      return width_of(*term->sort.range);
    }
    if (term->op == Op::Apply) {
      result_.keeps_unsat = false;
      return unranged_width;
    }
    return term->op == Op::Multiply ? width(term->operands[0]) + width(term->operands[1])
                                    : widest_operand(term) + 1;
  }

  unsigned width(Term term) const { return term->sort.is_truth ? 0 : widths_.at(term.id()); }

  unsigned widest_operand(Term term) const {
    return std::ranges::max(term->operands |
                            std::views::transform([&](Term one) { return width(one); }));
  }

  std::string sort_of(Term term, unsigned bits = 0) const {
    return term->sort.is_truth ? "Bool"
           : uses_bits_        ? fmt::format("(_ BitVec {})", bits == 0 ? width(term) : bits)
                               : "Int";
  }

  std::string literal(const Number& value, Term like) const {
    if (uses_bits_) {
      const Number bits = value < 0 ? value + power_of_two(width(like)) : value;
      return fmt::format("(_ bv{} {})", bits.str(), width(like));
    }
    return value < 0 ? fmt::format("(- {})", abs(value).str()) : value.str();
  }

  std::string name_of(Term term) const {
    if (!term.is_constant()) {
      return fmt::format("t{}", term.id());
    }
    return !term->sort.is_truth ? literal(term->value, term) : term.is_true() ? "true" : "false";
  }

  void declare(Term use) {
    std::string sorts;
    for (const Term argument : use->operands) {
      sorts += sort_of(argument, argument_width_) + ' ';
    }
    result_.text +=
        fmt::format("(declare-fun f{} ({}) {})\n", use->symbol->index, sorts, sort_of(use));
  }

  std::string limit(const std::string& text, Term term) const {
    const Range range = term->sort.range.value_or(Range{});
    return fmt::format("({0} {1} {2})({0} {2} {3})",
                       uses_bits_ ? "bvsle" : "<=", literal(range.least, term), text,
                       literal(range.most, term));
  }

  void limit_everywhere(Term use) {
    std::string variables;
    std::string call = fmt::format("(f{}", use->symbol->index);
    for (std::size_t at = 0; at < use->operands.size(); ++at) {
      variables += fmt::format("(x{} {})", at, sort_of(use->operands[at]));
      call += fmt::format(" x{}", at);
    }
    result_.text +=
        fmt::format("(assert (forall ({}) (and {})))\n", variables, limit(call + ')', use));
  }

  /// `body`, with a name for each of `terms` that has none yet.
  std::string scoped(std::span<const Term> terms, const std::string& body) {
    std::string text;
    std::vector<std::size_t> added;
    for (const Term term : terms) {
      if (!term.is_constant() && term->op != Op::Bound && !named_.contains(term.id())) {
        text += fmt::format("(let ((t{} {}))\n", term.id(), define(term));
        named_.insert(added.emplace_back(term.id()));
      }
    }
    std::ranges::for_each(added, [&](std::size_t id) { named_.erase(id); });
    return text + body + std::string(added.size(), ')');
  }

  std::string quantifier(Term term) {
    std::string variables;
    for (const Term variable : std::span(term->operands).subspan(1)) {
      variables += fmt::format("({} {})", name_of(variable), sort_of(variable));
    }
    const std::vector<Term> inner = parts_of(std::span(term->operands).first(1), [](Term one) {
      return one->op != Op::ForAll && !one->open.empty();
    });
    return fmt::format("(forall ({}) {})", variables, scoped(inner, name_of(term->operands[0])));
  }

  std::string define(Term term) {
    if (term->op == Op::ForAll) {
      return quantifier(term);
    }
    if (term->op == Op::Apply && term->operands.empty()) {
      return fmt::format("f{}", term->symbol->index);
    }
    return uses_bits_ ? over_bits(term) : over_integers(term);
  }

  static std::string head_of(Term term, std::size_t column) {
    constexpr std::array<std::array<const char*, 2>, 14> heads{{{"not", "not"},
                                                                {"and", "and"},
                                                                {"or", "or"},
                                                                {"ite", "ite"},
                                                                {"=", "="},
                                                                {"<", "bvslt"},
                                                                {"+", "bvadd"},
                                                                {"-", "bvsub"},
                                                                {"*", "bvmul"},
                                                                {"div", "bvudiv"},
                                                                {"mod", "bvurem"},
                                                                {"", "bvand"},
                                                                {"", "bvor"},
                                                                {"", "bvxor"}}};
    return term->op == Op::Apply
               ? fmt::format("f{}", term->symbol->index)
               : heads.at(static_cast<std::size_t>(term->op) - static_cast<std::size_t>(Op::Not))
                     .at(column);
  }

  std::string over_integers(Term term) {
    std::vector<std::string> names;
    std::ranges::transform(term->operands, std::back_inserter(names),
                           [&](Term one) { return name_of(one); });
    const std::string operands = fmt::format("{}", fmt::join(names, " "));
    if (term->op >= Op::BitAnd) {
      result_.keeps_sat = false;
      return term->op == Op::BitAnd ? fmt::format("(bitand {})", operands)
                                    : fmt::format("(- (+ {0}) (* {1} (bitand {0})))", operands,
                                                  term->op == Op::BitOr ? 1 : 2);
    }
    return fmt::format("({} {})", head_of(term, 0), operands);
  }

  static std::string resized(std::string text, unsigned from, unsigned to) {
    return from == to || from == 0 ? text
           : from < to             ? fmt::format("((_ sign_extend {}) {})", to - from, text)
                                   : fmt::format("((_ extract {} 0) {})", to - 1, text);
  }

  std::string over_bits(Term term) const {
    const bool divides = term->op == Op::Divide || term->op == Op::Remainder;
    const unsigned bits = term->op == Op::Apply
                              ? argument_width_
                              : std::max(width(term), widest_operand(term) + (divides ? 1 : 0));
    std::vector<std::string> names;
    bool is_signed = false;
    for (const Term operand : term->operands) {
      names.push_back(resized(name_of(operand), width(operand), bits));
      is_signed |= !operand->sort.range || operand->sort.range->least < 0;
    }
    std::string text = fmt::format("({} {})", head_of(term, 1), fmt::join(names, " "));
    if (divides && is_signed) {
      const std::string rest = fmt::format(
          "(bvsmod {0} (ite (bvslt {1} (_ bv0 {2})) (bvneg {1}) {1}))", names[0], names[1], bits);
      text = term->op == Op::Remainder
                 ? rest
                 : fmt::format("(bvsdiv (bvsub {} {}) {})", names[0], rest, names[1]);
    }
    return term->sort.is_truth || term->op == Op::Apply ? text : resized(text, bits, width(term));
  }

  const Query& query_;
  bool uses_bits_;
  std::vector<Term> parts_;
  std::map<std::size_t, unsigned> widths_;
  unsigned argument_width_ = 2;
  boost::unordered_flat_set<std::size_t> named_;
  Translation result_;
};

}  // namespace

std::optional<Translation> translate(const Query& query, Encoding encoding) {
  return Translator(query, encoding).run();
}

}  // namespace assay::smt
