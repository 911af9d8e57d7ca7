#include "mutate/command_runs.h"

#include <cmath>

#include "base/text.h"
#include "process/tool.h"

namespace assay::mutate {
namespace {

using process::Seconds;

constexpr Seconds baseline_patience{3600};
/// Room for a toolchain to end an endless loop by its own gas limit, on a machine now busier.
constexpr double times_baseline = 10;
constexpr Seconds least_patience{30};

}  // namespace

process::Limits baseline_limits(const settings::Settings& settings) {
  return {.time = baseline_patience,
          .memory = settings.memory.value_or(process::Limits().memory / process::mebibyte) *
                    process::mebibyte,
          .output = 256 * process::mebibyte,
          .disk = process::no_disk_limit,
          .processes = 4096};
}

Seconds patience_after(Seconds baseline, const settings::Settings& settings) {
  const Seconds derived = times_baseline * baseline + least_patience;
  return Seconds(settings.timeout.value_or(std::round(derived.count())));
}

std::string tail_of(const process::Outcome& outcome, std::size_t count) {
  const std::string all = outcome.out + outcome.err;
  const std::vector<std::string_view> lines = split(all, "\r\n");
  return shorten(
      fmt::format("{}", fmt::join(std::span(lines).last(std::min(count, lines.size())), "\n")),
      2000);
}

std::string fingerprints_in(std::string_view command, Memo& memo) {
  std::string all;
  for (const std::string_view word : split(command, " \t\n;&|()'\"")) {
    const auto tool = contains(word, "/") ? std::nullopt : process::find_tool(word);
    const fs::path file = tool ? tool->program : fs::absolute(word);
    std::error_code absent;
    const fs::file_status status = fs::status(file, absent);
    // Any other file may be one that the command writes.
    const bool is_code = (status.permissions() & fs::perms::owner_exec) != fs::perms::none ||
                         file.extension() == ".sh" || file.extension() == ".py";
    if (fs::is_regular_file(status) && is_code) {
      all += memo.fingerprint(file);
    }
  }
  return all;
}

}  // namespace assay::mutate
