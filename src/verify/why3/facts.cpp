#include "verify/why3/facts.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>

#include "base/error.h"

namespace assay::verify::why3 {
namespace {

using Kind = Declaration::Kind;
using Ids = std::vector<std::size_t>;

/// Clones of clones can double the graph at each step.
constexpr std::size_t max_facts = 200'000;

struct Fact {
  std::string name;
  Place place;
  std::string_view module;
  /// Null for a goal.
  const Declaration* declaration = nullptr;
  /// Whether the declaration's flaws count for this copy of it.
  bool flawed = false;
  bool unproved = false;
  /// The `clone` that made this copy, if any.
  std::optional<Link> cloned_by;
  Ids rests_on;
};

/// What can be seen at some point of a module.
struct Scope {
  /// Declared or cloned here, with their goals.
  Ids own;
  std::set<std::size_t> visible;
  std::multimap<std::string, std::size_t> code;
  Ids premises;
  Ids ambient;
};

/// A goal's node, and what was in force when it was stated.
struct Posed {
  std::size_t fact = 0;
  const Declaration* declaration = nullptr;
  Ids premises;
  bool weakened = false;
};

bool lies_in(const Goal& goal, const Declaration& declaration) {
  const auto at = std::tie(goal.line, goal.column);
  return std::tie(declaration.place.line, declaration.place.column) <= at &&
         at <= std::tie(declaration.end.line, declaration.end.column);
}

class Graph {
 public:
  void add(const File& file) {
    file_ = &file;
    if (file.standard) {
      standard_files_.insert(file.name);
    }
    posed_.assign(file.goals.size(), std::nullopt);
    for (const Module& module : file.modules) {
      add(module);
    }
  }

  std::vector<Standing> standings() const {
    const std::vector<bool> flawed = resting_on(&Fact::flawed);
    const std::vector<bool> unproved = resting_on(&Fact::unproved);
    std::vector<Standing> standings;
    for (const std::optional<Posed>& found : posed_) {
      if (!found) {
        throw Error("Why3 reported a goal in a module that assay did not find");
      }
      const Posed* posed = &*found;
      Standing standing{.place = facts_[posed->fact].place,
                        .declaration = posed->declaration,
                        .weakened = posed->weakened};
      for (const std::size_t premise : posed->premises) {
        const std::vector<std::string>& keys = facts_[premise].declaration->keys;
        if (unproved[premise] || flawed[premise]) {
          (unproved[premise] ? standing.unproved_premises : standing.assumed_premises)
              .insert(keys.begin(), keys.end());
        }
      }
      if (!facts_[posed->fact].unproved) {
        trace(*posed, [&](std::size_t id) { return flawed[id] || unproved[id]; }, standing);
      }
      standings.push_back(std::move(standing));
    }
    return standings;
  }

 private:
  void add(const Module& module) {
    scope_ = {};
    sort_goals(module);
    for (const Declaration& declaration : module.declarations) {
      if (declaration.kind == Kind::Use) {
        std::ranges::for_each(declaration.imports, [&](const Import& import) { use(import); });
      } else if (declaration.kind == Kind::Clone) {
        clone(declaration);
      } else if (declaration.ambient ||
                 (declaration.kind != Kind::Other && declaration.kind != Kind::Symbol)) {
        declare(declaration, module);
      }
    }
    for (const auto& [key, goal] : loose_goals_) {
      if (!posed_[goal]) {
        pose(goal, module.declarations.front().place, nullptr);
      }
    }
    scopes_[{file_->name, module.name}] = std::move(scope_);
  }

  /// A goal belongs to the declaration in which it lies. One that lies in none comes from a
  /// `clone` and is loose: it is counted for each copy that has its name.
  void sort_goals(const Module& module) {
    bound_goals_.clear();
    loose_goals_.clear();
    std::multimap<std::string, const Declaration*> by_key;
    for (const Declaration& declaration : module.declarations) {
      for (const std::string& key : declaration.keys) {
        by_key.emplace(key, &declaration);
      }
    }
    for (std::size_t i = 0; i < file_->goals.size(); ++i) {
      const Goal& goal = file_->goals[i];
      if (goal.module != module.name) {
        continue;
      }
      const std::string key = key_of(goal.name);
      const auto [first, last] = by_key.equal_range(key);
      const auto home = std::find_if(
          first, last, [&](const auto& entry) { return lies_in(goal, *entry.second); });
      if (home != last) {
        bound_goals_.emplace(home->second, i);
      } else {
        loose_goals_.emplace(key, i);
      }
    }
  }

  const Scope* find(const Import& import) const {
    const auto found =
        scopes_.find({import.file.empty() ? file_->name : import.file, import.module});
    return found == scopes_.end() ? nullptr : &found->second;
  }

  std::size_t create(Fact fact) {
    if (facts_.size() == max_facts) {
      throw Error("the modules hold more than {} declarations, with their clones", max_facts);
    }
    facts_.push_back(std::move(fact));
    scope_.own.push_back(facts_.size() - 1);
    return facts_.size() - 1;
  }

  void reveal(std::size_t id) {
    const Declaration* declaration = facts_[id].declaration;
    if (declaration == nullptr || !scope_.visible.insert(id).second) {
      return;
    }
    if (declaration->kind == Kind::Let || declaration->kind == Kind::Val) {
      for (const std::string& key : declaration->keys) {
        scope_.code.emplace(key, id);
      }
    }
    if (declaration->premise) {
      scope_.premises.push_back(id);
    }
    if (declaration->ambient) {
      scope_.ambient.push_back(id);
    }
  }

  void use(const Import& import) {
    const bool standard =
        import.file.empty() ? file_->standard : standard_files_.contains(import.file);
    if (const Scope* used = find(import); used != nullptr && !standard) {
      std::ranges::for_each(used->visible, [&](std::size_t id) { reveal(id); });
    }
  }

  Ids code_named(const std::string& key) const {
    Ids ids;
    for (auto [entry, last] = scope_.code.equal_range(key); entry != last; ++entry) {
      ids.push_back(entry->second);
    }
    return ids;
  }

  void rest(std::size_t id, const Ids& on) {
    facts_[id].rests_on.insert(facts_[id].rests_on.end(), on.begin(), on.end());
  }

  /// No goals are known of the library, so each of its results rests on all that a clone can
  /// replace before it.
  void rest_on_parameters(std::size_t id) {
    for (const std::size_t earlier : scope_.own) {
      const Kind kind = facts_[earlier].declaration->kind;
      if (earlier < id && (kind == Kind::Axiom || kind == Kind::Val)) {
        facts_[id].rests_on.push_back(earlier);
      }
    }
  }

  void declare(const Declaration& declaration, const Module& module) {
    const bool counts = !file_->standard || declaration.kind == Kind::Axiom;
    const std::size_t id = create({.name = declaration.name,
                                   .place = declaration.place,
                                   .module = module.name,
                                   .declaration = &declaration,
                                   .flawed = counts && !declaration.flaws.empty()});
    if (file_->standard && declaration.kind != Kind::Axiom && declaration.kind != Kind::Val) {
      rest_on_parameters(id);
    }
    for (const std::string& key : declaration.mentions) {
      rest(id, code_named(key));
    }
    for (auto [entry, last] = bound_goals_.equal_range(&declaration); entry != last; ++entry) {
      const Goal& goal = file_->goals[entry->second];
      const Place place{.file = declaration.place.file, .line = goal.line, .column = goal.column};
      join(id, pose(entry->second, place, &declaration));
    }
    reveal(id);
  }

  void join(std::size_t declared, std::size_t goal) {
    rest(declared, {goal});
    rest(goal, {declared});
  }

  /// Returns whether there were any.
  bool attach_loose_goals(std::size_t id, const Place& place) {
    bool any = false;
    for (const std::string& key : facts_[id].declaration->keys) {
      for (auto [entry, last] = loose_goals_.equal_range(key); entry != last; ++entry) {
        join(id, pose(entry->second, place, nullptr));
        any = true;
      }
    }
    return any;
  }

  /// A loose goal may be posed again, later in the module, and then rests on more.
  std::size_t pose(std::size_t index, const Place& place, const Declaration* declaration) {
    const Goal& goal = file_->goals[index];
    std::optional<Posed>& posed = posed_[index];
    if (!posed) {
      posed = {.fact = create({.name = goal.name, .place = place, .unproved = !goal.proved}),
               .declaration = declaration};
    }
    posed->premises = scope_.premises;
    posed->weakened = std::ranges::any_of(scope_.ambient, [&](std::size_t id) {
      return facts_[id].declaration->kind == Kind::Other;
    });
    rest(posed->fact, scope_.ambient);
    for (const std::size_t premise : scope_.premises) {
      const auto is_used = [&](const std::string& key) { return goal.uses->contains(key); };
      if (!goal.uses || std::ranges::any_of(facts_[premise].declaration->keys, is_used)) {
        rest(posed->fact, {premise});
      }
    }
    return posed->fact;
  }

  void clone(const Declaration& directive) {
    const Scope* original = find(directive.imports.front());
    if (original == nullptr) {
      return;
    }
    std::map<std::size_t, std::size_t> copies;
    std::map<std::string, int> namesakes;
    for (const std::size_t id : original->own) {
      copies[id] = create(facts_[id]);
      if (const Declaration* declaration = facts_[id].declaration; facts_[id].flawed) {
        ++namesakes[key_of(declaration->name)];
      }
    }
    for (const std::size_t id : original->visible) {
      if (!copies.contains(id)) {
        reveal(id);
      }
    }
    for (const auto& [old_id, id] : copies) {
      for (std::size_t& below : facts_[id].rests_on) {
        below = copies.contains(below) ? copies[below] : below;
      }
    }
    for (const auto& [old_id, id] : copies) {
      facts_[id].cloned_by = {.name = directive.name, .place = directive.place};
      if (facts_[id].declaration != nullptr) {
        instantiate(id, directive, namesakes[key_of(facts_[id].name)] == 1);
        reveal(id);
      }
    }
  }

  /// An axiom that the clone proves, or a `val` that it gives a body, is no longer assumed.
  void instantiate(std::size_t id, const Declaration& directive, bool unique) {
    const Substitution& with = directive.substitution;
    const Kind kind = facts_[id].declaration->kind;
    const std::string key = key_of(facts_[id].name);
    const bool kept =
        with.kept.contains(key) || (with.keeps_axioms && !(unique && with.released.contains(key)));
    const bool refined = with.refined.contains(key);
    const bool restated = kind == Kind::Axiom ? !kept || !unique : refined || kind == Kind::Type;
    for (auto [entry, last] = with.refined.equal_range(key); entry != last; ++entry) {
      rest(id, code_named(entry->second));
    }
    const bool has_goals = restated && attach_loose_goals(id, directive.place);
    if (kind == Kind::Axiom && !kept && (has_goals || file_->standard)) {
      facts_[id].flawed = false;
      if (file_->standard) {
        rest_on_parameters(id);
      }
    } else if (kind == Kind::Val && refined && unique) {
      facts_[id].flawed = false;
    }
  }

  /// For each fact, whether it or anything beneath it has this mark.
  std::vector<bool> resting_on(bool Fact::* mark) const {
    std::vector<Ids> above(facts_.size());
    std::vector<bool> marked(facts_.size());
    Ids pending;
    for (std::size_t id = 0; id < facts_.size(); ++id) {
      for (const std::size_t below : facts_[id].rests_on) {
        above[below].push_back(id);
      }
      if (facts_[id].*mark) {
        pending.push_back(id);
      }
    }
    while (!pending.empty()) {
      const std::size_t id = pending.back();
      pending.pop_back();
      if (!marked[id]) {
        marked[id] = true;
        pending.insert(pending.end(), above[id].begin(), above[id].end());
      }
    }
    return marked;
  }

  /// Breadth first, so that each chain is a shortest one.
  template <typename IsTainted>
  void trace(const Posed& posed, const IsTainted& is_tainted, Standing& standing) const {
    std::map<std::size_t, std::size_t> parents{{posed.fact, posed.fact}};
    Ids queue{posed.fact};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const std::size_t id = queue[next];
      const Fact& fact = facts_[id];
      if (fact.unproved && standing.unproved.empty()) {
        standing.unproved = chain_to(id, parents, posed);
      }
      for (Assumption flaw : fact.flawed ? fact.declaration->flaws : std::vector<Assumption>{}) {
        std::vector<Link> chain = chain_to(id, parents, posed);
        if (chain.empty() || chain.back().place != flaw.chain.front().place) {
          chain.push_back(flaw.chain.front());
        }
        flaw.chain = std::move(chain);
        if (flaw.kind == Assumption::Kind::Axiom) {
          flaw.name = qualified(fact.module, flaw.name);
        }
        standing.assumptions.push_back(std::move(flaw));
      }
      for (const std::size_t below : fact.rests_on) {
        if (is_tainted(below) && parents.emplace(below, id).second) {
          queue.push_back(below);
        }
      }
    }
  }

  /// Names declarations only, since a goal stands for its declaration.
  std::vector<Link> chain_to(std::size_t id, const std::map<std::size_t, std::size_t>& parents,
                             const Posed& posed) const {
    std::vector<Link> chain;
    for (; id != posed.fact; id = parents.at(id)) {
      const Fact& fact = facts_[id];
      if (fact.declaration == nullptr || fact.declaration == posed.declaration) {
        if (chain.empty() && fact.unproved) {
          chain.push_back({.name = fact.name, .place = fact.place});
        }
        continue;
      }
      if (chain.empty() || chain.back().place != fact.place) {
        chain.push_back({.name = fact.name, .place = fact.place});
      }
      if (fact.cloned_by) {
        chain.push_back(*fact.cloned_by);
      }
    }
    std::ranges::reverse(chain);
    return chain;
  }

  std::vector<Fact> facts_;
  /// By file and module.
  std::map<std::pair<std::string, std::string>, Scope> scopes_;
  std::set<std::string> standard_files_;

  const File* file_ = nullptr;
  std::vector<std::optional<Posed>> posed_;
  Scope scope_;
  std::multimap<const Declaration*, std::size_t> bound_goals_;
  std::multimap<std::string, std::size_t> loose_goals_;
};

}  // namespace

std::vector<Standing> assess(const std::deque<File>& files) {
  Graph graph;
  for (const File& file : files) {
    graph.add(file);
  }
  return graph.standings();
}

}  // namespace assay::verify::why3
