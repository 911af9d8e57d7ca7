#include "mutate/selection.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/diff.h"
#include "base/error.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "mutate/changes.h"
#include "mutate/mutant_files.h"

namespace assay::mutate {
namespace {

bool lists(std::span<const std::string> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

/// The least stretch that the edit changes, and what it becomes: the same for any two edits that
/// give the same text.
std::tuple<const Source*, std::size_t, std::size_t, std::string> effect_of(const Mutant& mutant) {
  const auto [head, tail] = shared_ends(mutant.span.text(), mutant.replacement);
  return {mutant.span.source, mutant.span.begin + head, mutant.span.end - tail,
          mutant.replacement.substr(head, mutant.replacement.size() - head - tail)};
}

std::vector<Mutant> generate(const Subject& subject, const Selection& selection, Workers& workers) {
  const std::span<const Unit> units = subject.units();
  std::vector<std::vector<Mutant>> by_unit(units.size());
  workers.for_each(units.size(), [&](std::size_t at) {
    throw_if_interrupted();
    const Unit& unit = units[at];
    if (unit.is_skipped || !is_named(unit.name, selection.modules, selection.functions) ||
        (!selection.within.empty() && !is_within(unit.body.source->file(), selection.within))) {
      return;
    }
    std::set<decltype(effect_of({}))> seen;
    for (Mutant& mutant : subject.mutants_of(at)) {
      if ((selection.operators.empty() || lists(selection.operators, mutant.operator_name)) &&
          mutant.replacement != mutant.span.text() && seen.insert(effect_of(mutant)).second) {
        by_unit[at].push_back(std::move(mutant));
      }
    }
  });
  std::vector<Mutant> all;
  for (std::vector<Mutant>& mutants : by_unit) {
    std::ranges::move(mutants, std::back_inserter(all));
  }
  return all;
}

/// Those that assay would make too get its knowledge of where they matter.
std::vector<Mutant> adopt(std::vector<Mutant> given, std::span<const Mutant> own) {
  std::map<decltype(effect_of({})), const Mutant*> by_effect;
  for (const Mutant& mutant : own) {
    by_effect.emplace(effect_of(mutant), &mutant);
  }
  for (Mutant& mutant : given) {
    if (const auto same = by_effect.find(effect_of(mutant)); same != by_effect.end()) {
      mutant.expression = same->second->expression;
      mutant.weight = same->second->weight;
    }
  }
  return given;
}

}  // namespace

bool is_named(std::string_view function, std::span<const std::string> modules,
              std::span<const std::string> functions) {
  const auto [module, bare] = parts_of(function);
  return (modules.empty() || lists(modules, module)) &&
         (functions.empty() || lists(functions, bare) || lists(functions, function));
}

void require_known(std::string_view noun, std::span<const std::string> wanted,
                   std::span<const std::string_view> known) {
  constexpr std::size_t most_listed = 12;
  for (const std::string& name : wanted) {
    if (std::ranges::find(known, name) != known.end()) {
      continue;
    }
    if (const std::string_view nearest = nearest_name(name, known); !nearest.empty()) {
      throw Error("there is no {} `{}`; did you mean `{}`?", noun, name, nearest);
    }
    const auto begun = std::ranges::find_if(known, [&](auto one) { return contains(one, name); });
    if (begun != known.end()) {
      throw Error("there is no {} `{}`; did you mean `{}`?", noun, name, *begun);
    }
    throw Error("there is no {} `{}`; there are: {}{}", noun, name,
                fmt::join(known.first(std::min(known.size(), most_listed)), ", "),
                known.size() > most_listed ? ", ..." : "");
  }
}

void require_known(std::span<const std::string> modules, std::span<const std::string> functions,
                   const std::set<std::string>& names) {
  std::set<std::string_view> known_modules;
  std::vector<std::string_view> known_functions;
  std::vector<std::string_view> in_full;
  for (const std::string& name : names) {
    known_modules.insert(parts_of(name).first);
    if (is_named(name, modules, {})) {
      known_functions.push_back(parts_of(name).second);
      in_full.emplace_back(name);
    }
  }
  require_known("module", modules, std::vector(known_modules.begin(), known_modules.end()));
  for (const std::string& name : functions) {
    require_known("function", {&name, 1}, contains(name, "::") ? in_full : known_functions);
  }
}

/// By a hash of each mutant, so that an edit elsewhere leaves most of the sample as it was.
void downsample(std::vector<Mutant>& mutants, const Subject& subject, unsigned percent,
                std::uint64_t seed) {
  std::vector<std::pair<Digest, std::size_t>> lots;
  for (const Mutant& mutant : mutants) {
    const std::size_t offset = mutant.span.begin - subject.units()[mutant.unit].body.begin;
    lots.emplace_back(
        digest_bytes(fmt::format("{} {} {} {}", seed, mutant.function, offset, mutant.replacement)),
        lots.size());
  }
  std::ranges::sort(lots);
  lots.resize(mutants.size() - (mutants.size() * percent + 99) / 100);
  std::ranges::sort(lots, {}, [](const auto& lot) { return lot.second; });
  std::vector<Mutant> kept;
  std::ranges::transform(lots, std::back_inserter(kept),
                         [&](const auto& lot) { return std::move(mutants[lot.second]); });
  mutants = std::move(kept);
}

std::vector<Mutant> select_mutants(const Subject& subject, const Options& options,
                                   Workers& workers) {
  const Selection& selection = options.selection;
  std::vector<Mutant> mutants = generate(subject, selection, workers);
  if (!selection.generated.empty()) {
    mutants = adopt(read_mutant_files(selection.generated, subject), mutants);
  }
  if (selection.since) {
    Changes changes(subject.folder(), *selection.since);
    std::erase_if(mutants, [&](const Mutant& mutant) { return !changes.touch(mutant.span); });
  }
  std::ranges::sort(mutants, {}, [](const Mutant& mutant) {
    return std::tie(mutant.unit, mutant.span.begin, mutant.span.end, mutant.replacement);
  });
  std::map<std::tuple<const Source*, int, std::string_view, std::string_view>, int> seen;
  for (Mutant& mutant : mutants) {
    mutant.occurrence = ++seen[{mutant.span.source, mutant.span.place().line, mutant.operator_name,
                                mutant.replacement}];
  }
  return mutants;
}

}  // namespace assay::mutate
