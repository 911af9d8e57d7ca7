// A formula, for people.
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/text.h"
#include "mine/learn/formula.h"

namespace assay::mine {
namespace {

using Shape = Formula::Shape;

constexpr std::array<std::string_view, 3> payload_names{"e", "a", "b"};
constexpr std::array<std::string_view, 3> item_names{"x", "y", "z"};

std::string_view choice_of(const Column& column, std::int64_t value) {
  return std::ranges::find(column.choices, value, [](const auto& one) { return one.first; })
      ->second;
}

/// `eWriteResp` and `NO_VOTE` become `WriteResp` and `NoVote`.
std::string as_word(std::string_view name) {
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  name.remove_prefix(name.size() > 1 && name[0] == 'e' && !is_lower(name[1]) ? 1 : 0);
  const std::string plain =
      std::ranges::any_of(name, is_lower) ? std::string(name) : lower_case(name);
  std::string word;
  for (const std::string_view part : split(plain, "_")) {
    (word += static_cast<char>(std::toupper(part[0]))) += part.substr(1);
  }
  return word;
}

class Statement {
 public:
  Statement(const Formula& formula, std::span<const View> views)
      : formula_(formula), views_(views) {}

  std::string name() const {
    constexpr std::array verbs{"", "Follows", "NeverFollows", "LeadsTo", "GoesWith"};
    constexpr std::array relations{"Equals", "Below", "Above", "AtMost", "AtLeast"};
    if (is_uniqueness()) {
      return fmt::format("{}{}IsUnique", rows_name(0),
                         formula_.joins[0].keys.empty()
                             ? ""
                             : as_word(column(0, formula_.joins[0].keys[0].trigger).name));
    }
    if (formula_.shape != Shape::Compare) {
      return rows_name(0) + verbs.at(static_cast<std::size_t>(formula_.shape)) + rows_name(1);
    }
    if (is_quorum()) {
      return fmt::format("{}NeedsQuorumOf{}", rows_name(0), rows_name(1));
    }
    const auto term_name = [&](Term term) {
      return term.is_count()  ? rows_name(term.join) + "Count"
             : term.join == 0 ? as_word(column(0, term.column).name)
             : formula_.rows_of(term.join).view == formula_.trigger.view ? "Previous"
                                                                         : rows_name(term.join);
    };
    return fmt::format("{}{}{}{}", formula_.left.is_count() ? "" : rows_name(0),
                       term_name(formula_.left),
                       relations.at(static_cast<std::size_t>(formula_.relation)),
                       formula_.right.empty() ? "Constant" : term_name(formula_.right[0]));
  }

  std::string words() const {
    constexpr std::array patterns{"At every {0}, {1}.", "Every {0} comes after some {1}.",
                                  "No {0} comes after any {1}.",
                                  "Every {0} is eventually followed by some {1}.",
                                  "Every {0} has, before or after it, some {1}."};
    if (formula_.shape != Shape::Compare) {
      return fmt::format(fmt::runtime(patterns.at(static_cast<std::size_t>(formula_.shape))),
                         rows_words(0), rows_words(1));
    }
    constexpr std::array relations{"equals", "is below", "is above", "is at most", "is at least"};
    std::string sentence = comparison_of(formula_, views_, [&](Term term) {
      if (term.is_count()) {
        const int distinct = formula_.joins[term.join - 1].distinct;
        return fmt::format("the number of {}earlier {}",
                           distinct == no_column ? ""
                                                 : fmt::format("different {} among ",
                                                               column(term.join, distinct).name),
                           rows_words(term.join));
      }
      return term.join == 0
                 ? "its " + field_words(0, term.column)
                 : fmt::format("the {} of the latest {}", field_words(term.join, term.column),
                               rows_words(term.join));
    });
    const std::string mark = fmt::format(" {} ", mark_of(formula_.relation));
    sentence.replace(
        sentence.find(mark), mark.size(),
        fmt::format(" {} ", relations.at(static_cast<std::size_t>(formula_.relation))));
    boost::replace_all(sentence, " + ", ", plus ");
    return fmt::format(fmt::runtime(patterns[0]), rows_words(0), sentence);
  }

  std::string formula() const {
    constexpr std::array quantifiers{"", "exists earlier", "no earlier", "exists later", "exists"};
    std::string text = fmt::format("forall {} :: ", binding(0));
    if (formula_.shape != Shape::Compare) {
      return text + fmt::format("{} {}", quantifiers.at(static_cast<std::size_t>(formula_.shape)),
                                binding(1));
    }
    for (std::size_t join = 1; join <= formula_.joins.size(); ++join) {
      text += formula_.reads(join) ? fmt::format("latest {} :: ", binding(join)) : "";
    }
    return text + comparison_of(formula_, views_, [&](Term term) {
             const int distinct =
                 term.is_count() ? formula_.joins[term.join - 1].distinct : no_column;
             return !term.is_count() ? field(term.join, term.column)
                                     : fmt::format("count({}earlier {})",
                                                   distinct == no_column
                                                       ? ""
                                                       : fmt::format("distinct {} of ",
                                                                     field(term.join, distinct)),
                                                   binding(term.join));
           });
  }

  bool is_quorum() const {
    const std::vector<Term> terms = formula_.terms();
    return std::ranges::any_of(terms, &Term::is_count) && formula_.joins.size() == 2 &&
           formula_.reads(2);
  }

  bool is_agreement() const {
    return formula_.shape == Shape::Compare && formula_.relation == Relation::Equal &&
           formula_.joins.size() == 1 && formula_.joins[0].rows == formula_.trigger &&
           formula_.joins[0].keys.empty() && formula_.constant == 0 && !formula_.left.is_count() &&
           column(0, formula_.left.column).sort != "machine" &&
           formula_.right == std::vector{Term{1, formula_.left.column}};
  }

 private:
  bool is_uniqueness() const {
    return formula_.shape == Shape::NeverPreceded && formula_.joins[0].rows == formula_.trigger;
  }
  const View& view(std::size_t join) const { return views_[formula_.rows_of(join).view]; }
  const Column& column(std::size_t join, int at) const { return view(join).columns[at]; }
  std::string field(std::size_t join, int at) const {
    return text_of(column(join, at), payload_names.at(join), item_names.at(join));
  }

  std::string field_words(std::size_t join, int at) const {
    const Column& own = column(join, at);
    return own.reads == Column::Reads::Size
               ? fmt::format("{}'s size", own.name.substr(0, own.name.size() - 4))
               : own.name;
  }

  std::string rows_name(std::size_t join) const {
    const Rows& rows = formula_.rows_of(join);
    return as_word(view(join).name) +
           (rows.is_guarded() ? as_word(choice_of(column(join, rows.column), rows.value)) : "");
  }

  std::string rows_words(std::size_t join) const {
    const Rows& rows = formula_.rows_of(join);
    std::vector<std::string> traits;
    if (rows.is_guarded()) {
      traits.push_back(fmt::format("{} {}", column(join, rows.column).name,
                                   choice_of(column(join, rows.column), rows.value)));
    }
    for (const Key& key :
         join == 0 ? std::span<const Key>() : std::span(formula_.joins[join - 1].keys)) {
      const std::string own = field_words(join, key.own);
      const std::string other = field_words(0, key.trigger);
      traits.push_back(own == other ? "the same " + own
                                    : fmt::format("that {} as its {}", other, own));
    }
    return fmt::format("{}{}{}{}", view(join).is_spread() ? "item of " : "", view(join).name,
                       traits.empty() ? "" : " with ", fmt::join(traits, " and "));
  }

  std::string binding(std::size_t join) const {
    std::vector<std::string> conditions{
        guard_of(formula_.rows_of(join), views_, payload_names.at(join), item_names.at(join))};
    std::erase(conditions, "");
    for (const Key& key :
         join == 0 ? std::span<const Key>() : std::span(formula_.joins[join - 1].keys)) {
      conditions.push_back(fmt::format("{} == {}", field(join, key.own), field(0, key.trigger)));
    }
    return fmt::format("{}: {}{}{}{}", payload_names.at(join), view(join).name,
                       view(join).is_spread()
                           ? fmt::format(", {} in {}", item_names.at(join),
                                         fmt::format(fmt::runtime(view(join).spread_pattern),
                                                     payload_names.at(join)))
                           : "",
                       conditions.empty() ? "" : " where ", fmt::join(conditions, " && "));
  }

  const Formula& formula_;
  std::span<const View> views_;
};

}  // namespace

std::string text_of(const Column& column, std::string_view payload, std::string_view item) {
  return fmt::format(fmt::runtime(column.pattern), payload, item);
}

std::string guard_of(const Rows& rows, std::span<const View> views, std::string_view payload,
                     std::string_view item) {
  if (!rows.is_guarded()) {
    return "";
  }
  const Column& column = views[rows.view].columns[rows.column];
  return fmt::format("{} == {}", text_of(column, payload, item), choice_of(column, rows.value));
}

std::string comparison_of(const Formula& formula, std::span<const View> views,
                          const std::function<std::string(Term)>& text_of_term) {
  std::vector<std::string> sum;
  std::ranges::transform(formula.right, std::back_inserter(sum), text_of_term);
  const Column* left =
      formula.left.is_count()
          ? nullptr
          : &views[formula.rows_of(formula.left.join).view].columns[formula.left.column];
  if (sum.empty() && left != nullptr && !left->choices.empty()) {
    sum.emplace_back(choice_of(*left, formula.constant));
  } else if (sum.empty() || formula.constant != 0) {
    sum.push_back(std::to_string(formula.constant));
  }
  return fmt::format("{} {} {}", text_of_term(formula.left), mark_of(formula.relation),
                     fmt::join(sum, " + "));
}

Candidate statement_of(const Formula& formula, std::span<const View> views) {
  const Statement statement(formula, views);
  std::string name = statement.name();
  name.insert(0, std::isalpha(static_cast<unsigned char>(name[0])) == 0 ? "Event" : "");
  return {.name = name,
          .spec = name,
          .words = statement.words(),
          .formula = statement.formula(),
          .origin = Origin::Traces,
          .is_classic = (statement.is_quorum() && formula.joins[0].distinct != no_column) ||
                        statement.is_agreement() ||
                        (formula.relation == Relation::Equal && formula.right.size() == 2),
          .is_liveness = formula.is_liveness()};
}

}  // namespace assay::mine
