#include "verify/prover.h"

#include <cassert>

#include "base/error.h"
#include "base/text.h"

namespace assay::verify {
namespace {

constexpr std::size_t longest_message = 2000;

std::string next_step_after(process::Ending ending) {
  switch (ending) {
    case process::Ending::TimedOut:
      return "look for a loop, or raise --timeout";
    case process::Ending::OutOfMemory:
      return "look for a runaway computation, or raise --memory";
    default:
      return {};
  }
}

}  // namespace

std::string read_unit(const Unit& unit) {
  std::string bytes = read_file(unit.path);
  if (digest_bytes(bytes) != unit.digest) {
    throw Error("{} changed while it was being checked", unit.path.string());
  }
  return bytes;
}

std::vector<Checked> Prover::audit(std::span<const UnitId> /*units*/) {
  assert(false && "a prover whose check gives no result must audit");
  return {};
}

std::vector<fs::path> Prover::artefacts(UnitId /*unit*/) { return {}; }

std::vector<Unit> plan_alone(std::span<const fs::path> files, const std::string& key) {
  std::vector<Unit> units;
  units.reserve(files.size());
  for (const fs::path& file : files) {
    units.push_back({.path = file, .digest = digest_file(file), .key = key});
  }
  return units;
}

Checked failure(Problem problem) { return {.problems = {std::move(problem)}}; }

Problem prover_error(std::string_view message, Place place) {
  return {.verdict = Verdict::Rejected,
          .rule = "prover-error",
          .message = shorten(trim(message), longest_message),
          .place = std::move(place)};
}

Problem no_answer(std::string_view tool, const process::Outcome& outcome,
                  const process::Limits& limits) {
  const bool crashed = outcome.exited() || outcome.ending == process::Ending::Signalled;
  std::string message = fmt::format("{} {}", tool, describe(outcome, limits));
  if (crashed) {
    const std::string_view said = trim(outcome.err.empty() ? outcome.out : outcome.err);
    message += " without an answer\n" + shorten(said, longest_message);
  }
  return {.verdict = Verdict::Unknown,
          .rule = crashed ? "no-answer" : "limit",
          .message = std::string(trim(message)),
          .next_step = next_step_after(outcome.ending)};
}

}  // namespace assay::verify
