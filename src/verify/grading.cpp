#include "verify/grading.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "verify/assistant.h"
#include "verify/encoding.h"

namespace assay::verify {
namespace {

/// Which tasks are imported by one that nothing imports, or by the challenge. Those on a cycle of
/// their own are not, so they stay to be rejected.
std::vector<bool> imported_tasks(std::span<const Task> tasks, std::size_t challenge) {
  std::vector<std::size_t> waiting{challenge};
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    if (tasks[index].importers.empty()) {
      waiting.push_back(index);
    }
  }
  std::vector<bool> imported(tasks.size());
  while (!waiting.empty()) {
    const Task& task = tasks[waiting.back()];
    waiting.pop_back();
    for (const std::size_t import : task.imports) {
      if (!imported[import]) {
        imported[import] = true;
        waiting.push_back(import);
      }
    }
  }
  return imported;
}

[[noreturn]] void refuse(const Task& task, const Place& place, std::string_view fault) {
  const std::string file = place.file.empty() ? task.unit->path.string() : place.file;
  throw Error("the challenge cannot be used\n{}{}: {}", file,
              place.line > 0 ? fmt::format(":{}:{}", place.line, std::max(place.column, 1)) : "",
              fault);
}

}  // namespace

bool add_challenge(const Challenge& challenge, Discovery& discovery) {
  const Language* language = language_by_extension(challenge.file);
  for (const ProofFile& file : discovery.files) {
    if (file.language != language) {
      throw Error("{} is {}, but the challenge is {}; in a folder, choose with --prover {}",
                  file.path.string(), file.language->title, language->title, language->name);
    }
  }
  const bool is_there = std::ranges::count(discovery.files, challenge.file, &ProofFile::path) > 0;
  if (!is_there) {
    discovery.files.push_back({challenge.file, language});
  }
  return is_there;
}

const Task& plan_grading(const Challenge& challenge, bool was_asked_for, std::span<Task> tasks,
                         std::deque<Unit>& units, std::vector<PassedOver>& passed_over) {
  const auto own = static_cast<std::size_t>(
      std::ranges::find_if(
          units, [&](const Unit& unit) { return unit.requested && unit.path == challenge.file; }) -
      units.begin());
  auto* assistant = dynamic_cast<Assistant*>(tasks[own].prover);
  if (assistant == nullptr) {
    refuse(tasks[own], {}, units[own].obstacle.value_or(Problem{}).message);
  }
  const std::vector<bool> imported = imported_tasks(tasks, own);
  Grading grading{.challenge = challenge, .unit = tasks[own].id, .held = {tasks[own].id}};
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    Unit& unit = units[index];
    if (index == own || !unit.requested || tasks[index].prover != assistant) {
      continue;
    }
    if (imported[index]) {
      unit.requested = false;
      passed_over.push_back({unit.path, "imported by a solution or by the challenge"});
      continue;
    }
    grading.held.insert(tasks[index].id);
    unit.key += "solution of " + challenge.key();
    if (std::ranges::count(tasks[index].imports, own) == 0) {
      tasks[index].imports.push_back(own);
      tasks[own].importers.push_back(index);
    }
  }
  const bool is_alone = grading.held.size() == 1;
  if (is_alone && !was_asked_for) {
    throw Error("found no solution: the challenge imports all the files that were given");
  }
  units[own].key += "challenge " + challenge.key();
  units[own].requested = is_alone;
  assistant->grade(std::move(grading));
  return tasks[own];
}

void require_fit_challenge(const Task& task) {
  Checked checked = task.entry.value_or(CacheEntry{}).checked;
  explain_encoding(task.unit->path, checked);
  for (const Problem& problem : checked.problems) {
    if (problem.verdict != Verdict::Proved) {
      refuse(task, problem.place, trim(problem.message + '\n' + problem.next_step));
    }
  }
  for (const Claim& claim : checked.claims) {
    if (!claim.reason.empty()) {
      refuse(task, claim.place, fmt::format("{}: {}", claim.name, claim.reason));
    }
  }
}

std::vector<settings::Allowance> allowances_under(const Challenge& challenge,
                                                  std::span<const FileResult> files) {
  std::vector<settings::Allowance> allowances = challenge.axioms;
  for (const FileResult& file : files) {
    for (const Claim& claim : file.checked.claims) {
      for (const Assumption& assumption : claim.assumptions) {
        if (assumption.kind == Assumption::Kind::Allowed &&
            std::ranges::none_of(allowances, [&](const settings::Allowance& one) {
              return ('.' + assumption.name).ends_with('.' + one.axiom);
            })) {
          allowances.push_back({assumption.name, {challenge.file}});
        }
      }
    }
  }
  std::ranges::sort(allowances, {}, &settings::Allowance::axiom);
  return allowances;
}

}  // namespace assay::verify
