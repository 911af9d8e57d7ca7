// Columns are joined where their values meet, and only then are relations tried. A formula meets
// a few runs first, where most fall.
#include "mine/learn/propose.h"

#include <algorithm>
#include <set>

#include "mine/rarity.h"
#include "report/progress.h"

namespace assay::mine {
namespace {

using Shape = Formula::Shape;
using enum Relation;

constexpr std::uint32_t first_runs = 300;
constexpr std::uint32_t least_support = 10;
constexpr std::size_t most_guards = 10;
constexpr std::size_t most_links = 5;
constexpr std::size_t most_companions = 6;
/// Of one column's values, the share that another must have for the two to be linked.
constexpr double linking_share = 0.9;

/// What the traces show of one view alone.
struct Profile {
  /// Columns that are as declared, and those of them that take several values.
  std::vector<int> sound;
  std::vector<int> varied;
  /// All its rows come first.
  std::vector<Rows> guards;
  /// It comes at most once in a run, so it can give the size of a quorum.
  bool is_setting = false;
};

Profile profile_of(std::size_t at, const View& view, const Table& table) {
  Profile profile{.guards = {{at}},
                  .is_setting = std::ranges::adjacent_find(table.runs) == table.runs.end()};
  for (int column = 0; column < std::ssize(view.columns); ++column) {
    const std::vector<std::int64_t>& values = table.columns[column];
    if (table.is_spoilt[column]) {
      continue;
    }
    profile.sound.push_back(column);
    if (std::ranges::adjacent_find(values, std::not_equal_to()) == values.end()) {
      continue;
    }
    profile.varied.push_back(column);
    for (const auto& [value, name] : view.columns[column].choices) {
      if (profile.guards.size() <= most_guards &&
          std::ranges::find(values, value) != values.end()) {
        profile.guards.push_back({at, column, value});
      }
    }
  }
  return profile;
}

class Proposer {
 public:
  Proposer(const Survey& survey, const Traces& traces, std::span<const Profile> profiles,
           std::size_t trigger)
      : survey_(survey),
        traces_(traces),
        profiles_(profiles),
        trigger_(trigger),
        own_(profiles[trigger]),
        runs_(static_cast<std::uint32_t>(traces.fates.size())),
        first_(traces, trigger, first_runs),
        all_(traces, trigger, runs_) {}

  Proposals run() && {
    try_within();
    for (std::size_t other = 0; other < survey_.views.size(); ++other) {
      if (traces_.tables[other].size() > 0 && distance_to(other) <= 2) {
        try_with(other);
      }
    }
    try_sums();
    return std::move(result_);
  }

 private:
  const View& view(std::size_t at) const { return survey_.views[at]; }
  const Column& own(int column) const { return view(trigger_).columns[column]; }
  int distance_to(std::size_t other) const {
    return survey_.distances[view(trigger_).event][view(other).event];
  }

  /// Without its item, a spread view only repeats the plain one.
  bool needs_each_spread(const Formula& formula) const {
    std::vector<Term> used = formula.terms();
    for (std::size_t at = 0; at < formula.joins.size(); ++at) {
      for (const Key& key : formula.joins[at].keys) {
        used.insert(used.end(), {{0, key.trigger}, {at + 1, key.own}});
      }
    }
    for (std::size_t join = 0; join <= formula.joins.size(); ++join) {
      const View& one = view(formula.rows_of(join).view);
      if (one.is_spread() && std::ranges::none_of(used, [&](Term term) {
            return term.join == join && !term.is_count() && one.columns[term.column].is_of_item();
          })) {
        return false;
      }
    }
    return true;
  }

  /// Whether it holds. With `may_be_near`, one that almost does is noted.
  bool attempt(const Formula& formula, bool may_be_near = false) {
    Formula unguarded = formula;
    unguarded.trigger = {trigger_};
    if (held_.contains(unguarded)) {
      return true;
    }
    if (!needs_each_spread(formula)) {
      return false;
    }
    ++result_.tried;
    const std::uint32_t early = may_be_near ? 2 * first_runs / rarity : 0;
    if (first_.examine(formula, early).violations > early) {
      return false;
    }
    const Evidence evidence = all_.examine(formula, may_be_near ? runs_ / rarity : 0);
    if (evidence.violations == 0 && evidence.support >= std::clamp(runs_ / 10, 1U, least_support)) {
      held_.insert(result_.held.emplace_back(formula));
      return true;
    }
    if (may_be_near && evidence.violations > 0 && evidence.violations <= runs_ / rarity &&
        evidence.violations * rarity <= evidence.support) {
      result_.near.emplace_back(formula, evidence);
    }
    return false;
  }

  /// Under each guard, the first of these that holds.
  void attempt_first(Formula formula,
                     std::initializer_list<std::pair<Relation, std::int64_t>> claims,
                     bool may_be_near = false) {
    for (const Rows& guard : own_.guards) {
      formula.trigger = guard;
      std::ignore = std::ranges::any_of(claims, [&](const auto& claim) {
        std::tie(formula.relation, formula.constant) = claim;
        return attempt(formula, may_be_near && claim == *claims.begin());
      });
    }
  }

  void try_within() {
    for (const int column : own_.sound) {
      for (const Rows& guard : own_.guards) {
        try_constants({.trigger = guard, .left = {0, column}});
      }
    }
    for (const int left : own_.varied) {
      for (const int right : own_.varied) {
        const Formula pair{.left = {0, left}, .right = {{0, right}}};
        if (left < right && own(left).sort == own(right).sort) {
          attempt_first(pair, {{Equal, 0}});
        }
        if (left < right && own(left).is_number() && own(right).is_number() &&
            meet(trigger_, {right, left})) {
          attempt_first(pair, {{Equal, 0}, {Less, 0}, {Greater, 0}, {AtMost, 0}, {AtLeast, 0}});
        }
      }
    }
  }

  /// No upper bounds, which would describe the tests and not the system.
  void try_constants(Formula formula) {
    const Column& column = own(formula.left.column);
    for (const auto& [value, name] : formula.trigger.column == formula.left.column
                                         ? decltype(column.choices)()
                                         : column.choices) {
      formula.constant = value;
      attempt(formula);
    }
    for (const std::int64_t constant : survey_.constants | std::views::reverse) {
      formula.constant = constant;
      const auto holds_as = [&](Relation relation) {
        formula.relation = relation;
        return attempt(formula);
      };
      if (!column.is_number() || (formula.trigger.is_guarded() && holds_as(Equal)) ||
          holds_as(AtLeast)) {
        return;
      }
    }
  }

  /// Whether most values of either column occur in the other, in the same run.
  bool meet(std::size_t other, Key key) {
    return first_.share_joined({{other}, {key}}, true) >= linking_share ||
           Examiner(traces_, other, first_runs)
                   .share_joined({{trigger_}, {{key.trigger, key.own}}}, true) >= linking_share;
  }

  /// Small numbers meet by chance, so a column that has a namesake is linked to no other.
  bool may_link(std::size_t other, Key key) {
    const auto has = [&](std::size_t at, const Column& column) {
      return column.name != "payload" &&
             std::ranges::count(view(at).columns, column.name, &Column::name) > 0;
    };
    const Column& mine = own(key.trigger);
    const Column& theirs = view(other).columns[key.own];
    return !has(other, mine) && !has(trigger_, theirs) && mine.reads != Column::Reads::Size &&
           theirs.reads != Column::Reads::Size && meet(other, key);
  }

  /// The pairs of columns that seem to mean the same, likeliest first.
  std::vector<Key> links_to(std::size_t other) {
    std::vector<Key> links;
    for (const bool are_namesakes : {true, false}) {
      for (const int mine : own_.varied) {
        for (const int theirs : profiles_[other].varied) {
          const Column& column = view(other).columns[theirs];
          if (column.sort == own(mine).sort && column.choices.empty() &&
              are_namesakes == (column.name == own(mine).name && column.name != "payload") &&
              (are_namesakes ||
               (other == trigger_ ? mine == theirs : may_link(other, {theirs, mine})))) {
            links.push_back({theirs, mine});
          }
        }
      }
    }
    return links;
  }

  void try_with(std::size_t other) {
    const bool is_close = distance_to(other) == 1;
    const std::vector<Key> links = links_to(other);
    std::vector<std::vector<Key>> key_sets(is_close ? 1 : 0);
    for (std::size_t one = 0; one < std::min(links.size(), most_links); ++one) {
      key_sets.push_back({links[one]});
      for (std::size_t two = 0; two < one && is_close; ++two) {
        if (links[one].own != links[two].own && links[one].trigger != links[two].trigger) {
          key_sets.push_back({links[two], links[one]});
        }
      }
    }
    for (const std::vector<Key>& keys : key_sets) {
      for (const Rows& rows : profiles_[other].guards) {
        const Join join{rows, keys};
        try_order(join);
        if (is_close && first_.share_joined(join, false) > 0) {
          try_latest(join, links);
          try_counts(join);
        }
      }
    }
    if (is_close) {
      note_companion(other, key_sets);
    }
  }

  void try_order(const Join& join) {
    const bool is_same_event = view(join.rows.view).event == view(trigger_).event;
    const bool has_keys = !join.keys.empty();
    for (const Rows& guard : own_.guards) {
      const auto holds = [&](Shape shape, bool may_be_near) {
        return attempt({shape, guard, {join}}, may_be_near);
      };
      // Two events that never share a key are unrelated, and not in some order.
      if (is_same_event || (distance_to(join.rows.view) == 1 &&
                            first_.share_joined({{join.rows.view}, join.keys}, true) > 0.5)) {
        holds(Shape::NeverPreceded, false);
      }
      if (!is_same_event) {
        const bool is_preceded = holds(Shape::Preceded, has_keys);
        if (!holds(Shape::Followed, has_keys) && !is_preceded && has_keys) {
          holds(Shape::PrecededOrFollowed, false);
        }
      }
    }
  }

  void try_latest(const Join& join, const std::vector<Key>& links) {
    const bool is_self = join.rows.view == trigger_;
    for (const int mine : own_.varied) {
      for (const int theirs : profiles_[join.rows.view].varied) {
        const Key pair{theirs, mine};
        const bool is_linked = std::ranges::count(links, pair) > 0;
        const Column& column = view(join.rows.view).columns[theirs];
        if (column.sort != own(mine).sort || theirs == join.rows.column ||
            std::ranges::count(join.keys, mine, &Key::trigger) > 0 ||
            (!is_linked && join.keys.empty() && (!is_self || mine != theirs))) {
          continue;
        }
        const Formula formula{.joins = {join}, .left = {0, mine}, .right = {{1, theirs}}};
        if (is_linked && column.is_number() && !join.rows.is_guarded() && !column.is_of_item()) {
          attempt_first(
              formula, {{Equal, 0}, {Equal, 1}, {Greater, 0}, {Less, 0}, {AtLeast, 0}, {AtMost, 0}},
              is_self || !join.keys.empty());
        } else {
          attempt_first(formula, {{Equal, 0}}, is_linked && !join.keys.empty());
        }
      }
    }
  }

  void try_counts(const Join& join) {
    if (view(join.rows.view).event == view(trigger_).event) {
      return;
    }
    Join self{{trigger_}};
    for (const Key& key : join.keys) {
      self.keys.push_back({key.trigger, key.trigger});
    }
    if (!own_.is_setting && !profiles_[join.rows.view].is_setting && !join.rows.is_guarded()) {
      const Formula counts{
          .trigger = {trigger_}, .joins = {join, self}, .left = {1}, .right = {{2}}};
      std::ignore = std::ranges::any_of(
          std::array<std::pair<Relation, std::int64_t>, 4>{
              {{Equal, 0}, {Equal, 1}, {Greater, 0}, {AtLeast, 0}}},
          [&](const auto& claim) {
            Formula formula = counts;
            std::tie(formula.relation, formula.constant) = claim;
            return (claim.first != AtLeast || first_.share_joined(self, false) > 0) &&
                   attempt(formula);
          });
    }
    Join votes = join;
    for (const int column : profiles_[join.rows.view].varied) {
      if (view(join.rows.view).columns[column].sort == "machine" &&
          std::ranges::count(join.keys, column, &Key::own) == 0) {
        votes.distinct = column;
        break;
      }
    }
    // With no key, the votes of one round would count for all later ones.
    for (const Rows& guard :
         std::span(own_.guards)
             .first(!join.keys.empty() || own_.is_setting ? own_.guards.size() : 0)) {
      if (held_.contains({Shape::Preceded, guard, {join}}) ||
          held_.contains({Shape::Preceded, {trigger_}, {join}})) {
        try_quorums(
            {.trigger = guard, .joins = {votes}, .left = {1}, .relation = AtLeast, .constant = 2});
      }
    }
  }

  /// A bound counts only if the traces touch it, and it is ever above one.
  void try_quorums(const Formula& at_least_two) {
    const auto is_broken = [&](Formula formula, std::int64_t shift) {
      formula.constant += shift;
      return first_.examine(formula, 0).violations > 0;
    };
    bool has_found = false;
    for (std::size_t setting = 0; setting < profiles_.size(); ++setting) {
      for (const int column :
           profiles_[setting].is_setting && !view(setting).is_spread() && setting != trigger_
               ? std::span(profiles_[setting].sound)
               : std::span<const int>()) {
        const std::vector<std::int64_t>& sizes = traces_.tables[setting].columns[column];
        if (!view(setting).columns[column].is_number() || sizes.empty() ||
            std::ranges::max(sizes) < 2) {
          continue;
        }
        const std::vector<Join> joins{at_least_two.joins[0], {{setting}}};
        const Formula whole{Shape::Compare, at_least_two.trigger, joins, {1},
                            AtLeast,        {{2, column}}};
        const Formula majority{Shape::Compare, at_least_two.trigger, joins, {2, column}, Less,
                               {{1}, {1}}};
        has_found |= (is_broken(whole, 1) && attempt(whole, true)) ||
                     (is_broken(majority, -2) && attempt(majority));
      }
    }
    if (!has_found && at_least_two.joins[0].distinct != no_column &&
        !at_least_two.joins[0].keys.empty()) {
      attempt(at_least_two);
    }
  }

  /// The joins by which many rows of the trigger find a row of that view, for sums to draw on.
  void note_companion(std::size_t other, std::span<const std::vector<Key>> key_sets) {
    constexpr double least_share = 0.3;

    for (const std::vector<Key>& keys : key_sets) {
      if (const double share = keys.size() == 1 ? first_.share_joined({{other}, keys}, false) : 0;
          share > least_share) {
        companions_.emplace_back(share, Join{{other}, keys});
      }
    }
  }

  void try_sums() {
    // The column that joins most is the one that says whose amounts these are.
    std::vector<double> shares(view(trigger_).columns.size() + 1);
    for (const auto& [share, join] : companions_) {
      shares[join.keys[0].trigger] += share;
    }
    const auto owner = std::ranges::max_element(shares) - shares.begin();
    std::erase_if(companions_,
                  [&](const auto& one) { return one.second.keys[0].trigger != owner; });
    std::ranges::stable_sort(companions_, std::greater(),
                             [](const auto& one) { return one.first; });
    companions_.resize(std::min(companions_.size(), most_companions));
    try_sums_over({});
    for (std::size_t one = 0; one < companions_.size(); ++one) {
      try_sums_over({companions_[one].second});
      for (std::size_t two = 0; two < one; ++two) {
        try_sums_over({companions_[two].second, companions_[one].second});
      }
    }
  }

  /// The numbers that vary, and that do not serve to tell rows apart.
  std::vector<Term> amounts_of(const Formula& formula) const {
    std::vector<Term> amounts;
    for (std::size_t join = 0; join <= formula.joins.size(); ++join) {
      const std::size_t at = formula.rows_of(join).view;
      for (const int column : profiles_[at].varied) {
        const bool is_key = std::ranges::any_of(companions_, [&](const auto& one) {
          const Key key = one.second.keys[0];
          return (at == trigger_ && key.trigger == column) ||
                 (at == one.second.rows.view && key.own == column);
        });
        if (const Column& one = view(at).columns[column];
            one.is_number() && !is_key && (!view(at).is_spread() || one.is_of_item())) {
          amounts.push_back({join, column});
        }
      }
    }
    return amounts;
  }

  void try_sums_over(std::vector<Join> joins) {
    Formula formula{.trigger = {trigger_}, .joins = std::move(joins)};
    const std::vector<Term> amounts = amounts_of(formula);
    const auto reads_all = [&] {
      return (formula.joins.empty() || formula.reads(1)) &&
             (formula.joins.size() < 2 || formula.reads(2));
    };
    for (const Term left : amounts) {
      formula.left = left;
      for (const Term one : amounts | std::views::filter([&](Term term) { return term != left; })) {
        formula.right = {one};
        if (reads_all() && formula.joins.size() == 2) {
          try_thresholds(formula);
        }
        for (const Term two : amounts) {
          formula.right = {one, two};
          if (one < two && two != left && formula.reads(0) && reads_all()) {
            attempt_first(formula, {{Equal, 0}});
          }
        }
      }
    }
  }

  /// What tells one outcome from another: a difference on one side of a number in the source.
  void try_thresholds(Formula formula) {
    for (const Rows& guard : std::span(own_.guards).subspan(1)) {
      for (const std::int64_t constant : survey_.constants) {
        for (const auto& [relation, tighter] : {std::pair(Less, -1), {AtLeast, 1}}) {
          Formula beyond = formula;
          beyond.trigger = formula.trigger = guard;
          beyond.relation = formula.relation = relation;
          beyond.constant = (formula.constant = constant) + tighter;
          if (constant != 1 && first_.examine(beyond, 0).violations > 0) {
            attempt(formula);
          }
        }
      }
    }
  }

  const Survey& survey_;
  const Traces& traces_;
  std::span<const Profile> profiles_;
  std::size_t trigger_;
  const Profile& own_;
  std::uint32_t runs_;
  Examiner first_;
  Examiner all_;
  /// Each after the share of rows that it joins.
  std::vector<std::pair<double, Join>> companions_;
  std::set<Formula> held_;
  Proposals result_;
};

}  // namespace

std::vector<Proposals> propose(const Survey& survey, const Traces& traces, Workers& workers) {
  std::vector<Profile> profiles;
  profiles.reserve(survey.views.size());
  for (const View& view : survey.views) {
    profiles.push_back(profile_of(profiles.size(), view, traces.tables[profiles.size()]));
  }
  std::vector<Proposals> all(profiles.size());
  report::Progress progress("learn", all.size());
  workers.for_each(all.size(), [&](std::size_t trigger) {
    if (traces.tables[trigger].size() > 0) {
      all[trigger] = Proposer(survey, traces, profiles, trigger).run();
    }
    progress.advance();
  });
  return all;
}

}  // namespace assay::mine
