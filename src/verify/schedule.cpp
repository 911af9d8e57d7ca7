#include "verify/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/interrupt.h"
#include "base/text.h"
#include "verify/runner.h"

namespace assay::verify {
namespace {

/// Imports first. Tasks on a cycle, or behind one, are left out.
std::vector<std::size_t> dependency_order(std::span<const Task> tasks) {
  std::vector<std::size_t> waiting(tasks.size());
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    waiting[index] = tasks[index].imports.size();
    if (waiting[index] == 0) {
      order.push_back(index);
    }
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const std::size_t importer : tasks[order[next]].importers) {
      if (--waiting[importer] == 0) {
        order.push_back(importer);
      }
    }
  }
  return order;
}

/// Each task that has no key yet imports another such, so following them must come round.
void reject_cycles(std::span<Task> tasks) {
  const auto next = [&](std::size_t index) {
    return *std::ranges::find_if(tasks[index].imports,
                                 [&](std::size_t import) { return tasks[import].key.empty(); });
  };
  std::vector<bool> visited(tasks.size());
  for (std::size_t start = 0; start < tasks.size(); ++start) {
    std::vector<std::size_t> path;
    std::size_t at = start;
    for (; tasks[at].key.empty() && !visited[at]; at = next(at)) {
      visited[at] = true;
      path.push_back(at);
    }
    if (path.empty()) {
      continue;
    }
    std::string names;
    for (const std::size_t member :
         std::ranges::subrange(std::ranges::find(path, at), path.end())) {
      names += tasks[member].unit->path.filename().string() + " -> ";
    }
    const CacheEntry rejection = tasks[at].entry.value_or(CacheEntry{
        failure({.verdict = Verdict::Rejected,
                 .rule = "import-cycle",
                 .message = fmt::format("imports go round in a circle: {}{}", shorten(names, 500),
                                        tasks[at].unit->path.filename().string())})});
    for (const std::size_t member : path) {
      tasks[member].entry = rejection;
    }
  }
}

Digest key_of(const Task& task, std::span<const Task> tasks, Context& context) {
  const Options& options = context.options();
  std::string imports;
  for (const std::size_t import : task.imports) {
    imports += tasks[import].key;
  }
  // Limits are left out: a result that one of them cut short is never stored.
  const std::string settings = fmt::format(
      "{} {} {} {} {} {} {}", task.language->name, options.rechecks,
      static_cast<int>(options.expect), options.seed, options.sandbox == process::SandboxKind::None,
      options.cross_check, options.certificates.native());
  return digest_parts({context.own_fingerprint(), settings, task.unit->path.native(),
                       task.unit->digest, task.unit->key, imports});
}

/// Whether an import is known not to be accepted, in which case the task now has its result.
bool inherit_refusal(Task& task, std::span<const Task> tasks) {
  for (const std::size_t index : task.imports) {
    const Task& import = tasks[index];
    if (const Problem* refusal = import.entry ? refusal_in(import.entry->checked) : nullptr) {
      task.entry = CacheEntry{blocked_by(*import.unit, *refusal)};
      return true;
    }
  }
  return false;
}

void look_up(Task& task, std::span<const Task> tasks, ResultCache& cache) {
  if (task.unit->obstacle) {
    task.entry = CacheEntry{failure(*task.unit->obstacle)};
  } else if (!inherit_refusal(task, tasks) &&
             std::ranges::all_of(task.imports, [&](auto at) { return tasks[at].from_cache; })) {
    task.entry = cache.find(task.key);
    task.from_cache = task.entry.has_value();
  }
}

}  // namespace

void run_tasks(std::span<Task> tasks, Context& context) {
  ResultCache cache(context);
  const std::vector<std::size_t> order = dependency_order(tasks);
  for (const std::size_t index : order) {
    throw_if_interrupted();
    tasks[index].key = key_of(tasks[index], tasks, context);
    look_up(tasks[index], tasks, cache);
  }
  reject_cycles(tasks);

  // Work is wanted for a missing result, and for the artefacts that such work will load. The
  // height is the longest run of work that waits for a task.
  std::vector<std::size_t> heights(tasks.size());
  for (const std::size_t index : order | std::views::reverse) {
    const bool is_missing = tasks[index].is_needed && !tasks[index].entry;
    heights[index] = std::max<std::size_t>(heights[index], is_missing ? 1 : 0);
    for (const std::size_t import : tasks[index].imports) {
      heights[import] = std::max(heights[import], heights[index] > 0 ? heights[index] + 1 : 0);
    }
  }
  run_in_parallel(tasks, heights, cache, context);

  // An import can fail its audit after its importers have been compiled.
  for (const std::size_t index : order) {
    inherit_refusal(tasks[index], tasks);
  }
}

}  // namespace assay::verify
