// Formulas with one trigger all speak of the same row, so no quantifier is needed: each join gives
// a count, a latest row and whether a row follows, tied to those of the joins that it narrows.
#include "mine/learn/implied.h"

#include <algorithm>
#include <map>

#include "process/tool.h"
#include "smt/solver.h"

namespace assay::mine {
namespace {

using Shape = Formula::Shape;

std::string number(std::int64_t value) {
  return value < 0 ? fmt::format("(- {})", -value) : std::to_string(value);
}

bool narrows(const Join& narrow, const Join& wide) {
  return narrow.rows.view == wide.rows.view &&
         (!wide.rows.is_guarded() || wide.rows == narrow.rows) &&
         std::ranges::all_of(wide.keys,
                             [&](Key key) { return std::ranges::count(narrow.keys, key) > 0; });
}

/// Stronger and simpler ones sort first.
auto precedence_of(const Formula& formula) {
  const Join none;
  const Join& join = formula.joins.empty() ? none : formula.joins[0];
  const int narrowness = static_cast<int>(join.keys.size()) + (join.rows.is_guarded() ? 1 : 0);
  const bool is_existential = formula.shape == Shape::Preceded || formula.is_liveness();
  const bool counts = std::ranges::any_of(formula.terms(), &Term::is_count);
  return std::tuple(formula.trigger.is_guarded(), counts, formula.joins.size(), formula.shape,
                    formula.relation, is_existential ? -narrowness : narrowness);
}

class Encoder {
 public:
  Encoder(std::span<const Formula> formulas, std::span<const View> views, smt::Script& script)
      : views_(views) {
    declare_row(0, formulas.front().trigger.view, script);
    for (const Formula& formula : formulas) {
      for (const Join& join : formula.joins) {
        if (const std::size_t id = ids_.size() + 1; ids_.emplace(join, id).second) {
          declare_row(id, join.rows.view, script);
          script.tell(fmt::format("(declare-const n{0} Int) (declare-const later{0} Bool)", id));
          script.tell(
              fmt::format("(assert (and (>= n{0} 0) (=> (> n{0} 0) {1})))", id, fits(id, join)));
        }
      }
    }
    for (const auto& [narrow, one] : ids_) {
      for (const auto& [wide, other] : ids_) {
        if (one != other && narrows(narrow, wide)) {
          script.tell(relation_of(narrow, one, wide, other));
        }
      }
    }
  }

  std::string claim_of(const Formula& formula) const {
    const auto id_of = [&](std::size_t join) {
      return join == 0 ? 0 : ids_.at(formula.joins[join - 1]);
    };
    std::string given = guard(0, formula.trigger);
    if (formula.shape != Shape::Compare) {
      constexpr std::array claims{"", "(> n{0} 0)", "(= n{0} 0)", "later{0}",
                                  "(or later{0} (> n{0} 0))"};
      return fmt::format(
          "(=> {} {})", given,
          fmt::format(fmt::runtime(claims.at(static_cast<std::size_t>(formula.shape))), id_of(1)));
    }
    std::vector<std::string> terms;
    for (const Term term : formula.terms()) {
      terms.push_back(term.is_count() ? fmt::format("n{}", id_of(term.join))
                                      : cell(id_of(term.join), term.column));
      given += term.join > 0 && !term.is_count() ? fmt::format(" (> n{} 0)", id_of(term.join)) : "";
    }
    constexpr std::array marks{"=", "<", ">", "<=", ">="};
    return fmt::format("(=> (and true {}) ({} {} (+ 0 {} {})))", given,
                       marks.at(static_cast<std::size_t>(formula.relation)), terms[0],
                       number(formula.constant), fmt::join(terms.begin() + 1, terms.end(), " "));
  }

 private:
  static std::string cell(std::size_t id, int column) { return fmt::format("r{}_{}", id, column); }
  static std::string guard(std::size_t id, const Rows& rows) {
    return rows.is_guarded() ? fmt::format("(= {} {})", cell(id, rows.column), number(rows.value))
                             : "true";
  }

  /// That the row with this id is among the join's.
  static std::string fits(std::size_t id, const Join& join) {
    std::string text = "(and true " + guard(id, join.rows);
    for (const Key& key : join.keys) {
      text += fmt::format(" (= {} {})", cell(id, key.own), cell(0, key.trigger));
    }
    return text + ')';
  }

  void declare_row(std::size_t id, std::size_t view, smt::Script& script) const {
    for (int column = 0; column < std::ssize(views_[view].columns); ++column) {
      script.tell(fmt::format("(declare-const {} Int)", cell(id, column)));
    }
  }

  /// If the wide join's latest row fits the narrow one, it is that one's latest too.
  std::string relation_of(const Join& narrow, std::size_t one, const Join& wide,
                          std::size_t other) const {
    std::string same;
    for (int column = 0; column < std::ssize(views_[narrow.rows.view].columns); ++column) {
      same += fmt::format(" (= {} {})", cell(one, column), cell(other, column));
    }
    return fmt::format(
        "(assert (and (=> later{0} later{1}) (=> (> n{0} 0) (> n{1} 0)) {2} "
        "(=> (and (> n{1} 0) {3}) (and (> n{0} 0){4}))))",
        one, other,
        wide.distinct == no_column || wide.distinct == narrow.distinct
            ? fmt::format("(<= n{} n{})", one, other)
            : "",
        fits(other, narrow), same);
  }

  std::span<const View> views_;
  std::map<Join, std::size_t> ids_;
};

}  // namespace

std::string drop_implied(std::span<std::vector<Formula>> lists, std::span<const View> views) {
  for (std::vector<Formula>& formulas : lists) {
    std::ranges::stable_sort(formulas, {}, precedence_of);
  }
  const auto z3 = process::find_tool("z3");
  if (!z3) {
    return "z3 is not installed. To install it: apt install z3";
  }
  smt::Script script;
  std::vector<std::size_t> queries;
  for (const std::vector<Formula>& formulas :
       lists | std::views::filter([](auto& one) { return !one.empty(); })) {
    script.tell("(push 1)");
    const Encoder encoder(formulas, views, script);
    for (const Formula& formula : formulas) {
      const std::string claim = encoder.claim_of(formula);
      script.tell(fmt::format("(push 1) (assert (not {}))", claim));
      queries.push_back(script.ask("(check-sat)"));
      script.tell(fmt::format("(pop 1) (assert {})", claim));
    }
    script.tell("(pop 1)");
  }
  // The script is assay's own, and holds no text of the user's.
  process::Sandbox sandbox(process::SandboxKind::None);
  const smt::Solver solver{"z3", {.program = z3->program}};
  const smt::Transcript transcript = smt::run(sandbox, solver, script, {.incremental = true});
  if (!transcript.outcome.succeeded()) {
    return "z3 " + describe(transcript.outcome, solver.command.limits);
  }
  std::size_t next = 0;
  for (std::vector<Formula>& formulas : lists) {
    std::vector<Formula> kept;
    std::ranges::copy_if(formulas, std::back_inserter(kept), [&](const Formula&) {
      return transcript.replies[queries[next++]].answer() != smt::Answer::Unsat;
    });
    formulas = std::move(kept);
  }
  return "";
}

}  // namespace assay::mine
