// What is said of a P test once it has been explored.
#include "base/digest.h"
#include "base/text.h"
#include "store/store.h"
#include "test/languages.h"

namespace assay::test {
namespace {

std::string bound_of(const Explored& found, bool is_exhaustive) {
  const std::string cut =
      found.cut_off == 0 ? "" : fmt::format(", {} cut off at the step bound", found.cut_off);
  const std::string_view time = found.is_out_of_time ? ", until the time limit" : "";
  if (!is_exhaustive) {
    return fmt::format("no bug in {}{}{}", count_of(found.schedules, "schedule"), cut, time);
  }
  return found.is_complete ? fmt::format("the search finished: no bug in any of {}",
                                         count_of(found.states, "state"))
                           : fmt::format("the search did not finish: no bug in {}{}{}",
                                         count_of(found.states, "state"), cut, time);
}

}  // namespace

void state_bound(TestResult& test, const ModelOptions& options) {
  const Explored found = test.explored.value_or(Explored{});
  const bool is_exhaustive = options.search.strategy.kind == p::Strategy::Kind::Exhaustive;
  test.reason = options.replay ? "the schedule ends with no bug" : bound_of(found, is_exhaustive);
  test.findings.clear();
  const auto warn = [&](std::string rule, std::string_view what, std::string next_step) {
    test.findings.push_back({.rule = std::move(rule),
                             .level = report::Level::Warning,
                             .message = fmt::format("{}: {}", test.name, what),
                             .place = test.place,
                             .next_step = std::move(next_step)});
  };
  if (found.leaves_liveness_open) {
    warn("liveness-sampled",
         "some runs never end, and only a sample of those was checked for a monitor that stays hot",
         "");
  }
  if (found.cut_off > 0) {
    warn("cut-off",
         fmt::format("{} of {} reached the step bound, so their ends were not checked",
                     found.cut_off, count_of(found.schedules, "schedule")),
         "if the model should end, raise --max-steps or look for a loop");
  }
  if (is_exhaustive && !found.is_complete && !options.replay) {
    warn("search-incomplete", test.reason, "");
  } else if (found.is_out_of_time && options.search.schedules != 0U) {
    warn("time-limit",
         fmt::format("the time limit ended the search after {}",
                     count_of(found.schedules, "schedule")),
         "");
  }
}

void save_schedule(TestResult& test, const ModelOptions& options) {
  const std::optional<fs::path> cache = store::cache_folder();
  const bool is_asked = !options.schedule_folder.empty();
  if (!test.explored || test.explored->schedule.empty() || (!is_asked && !cache)) {
    return;
  }
  const fs::path folder =
      is_asked ? options.schedule_folder
               : *cache / "schedules" / digest_bytes(test.package.native()).substr(0, 12);
  constexpr std::size_t longest_name = 200;
  const bool is_fit = test.name.size() <= longest_name && !contains(test.name, "/");
  const fs::path file = folder / ((is_fit ? test.name : digest_bytes(test.name)) + ".schedule");
  try {
    fs::create_directories(folder);
    replace_file(file, test.explored->schedule);
  } catch (const std::runtime_error&) {
    if (is_asked) {
      throw;
    }
    return;
  }
  test.explored->schedule_file = file;
  test.findings.at(0).next_step = "run it again with --replay " + shell_quoted(file.native());
}

}  // namespace assay::test
