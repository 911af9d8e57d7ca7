#include "cli/results.h"

#include "mine/report.h"
#include "mutate/html.h"
#include "mutate/report.h"
#include "mutate/saved.h"
#include "test/report.h"

namespace assay::cli {

void require_places_for_files(const Arguments& arguments) {
  for (const std::string& file : {arguments.lcov, arguments.written_tests, arguments.output}) {
    require_place_for(file);
  }
  if (!arguments.emitted.empty()) {
    mine::require_replaceable(arguments.emitted);
  }
}

int deliver_tests(test::Result result, const Arguments& arguments,
                  const settings::Settings& settings, const fs::path& root) {
  if (!arguments.lcov.empty()) {
    replace_file(arguments.lcov, test::as_lcov(result.coverage));
  }
  return deliver(*make_report(std::move(result)), arguments, settings, {root, {}});
}

int deliver_mutants(mutate::Result result, const mutate::Options& options,
                    const Arguments& arguments, const fs::path& root) {
  if (options.writes_tests) {
    replace_file(arguments.written_tests, result.diff);
  }
  if (!arguments.output.empty()) {
    replace_file(arguments.output, as_saved_report(result.mutants, result.home));
  }
  // Its page is the viewer that other mutation tools share.
  CommonArguments rest = arguments;
  if (!rest.html.empty()) {
    replace_file(std::exchange(rest.html, {}), as_html(result, result.home));
  }
  return deliver(*make_report(std::move(result), options), rest, options.settings, {root, {}});
}

int deliver_invariants(mine::Result result, const Arguments& arguments,
                       const settings::Settings& settings, const fs::path& root) {
  if (!arguments.emitted.empty()) {
    replace_file(arguments.emitted, as_monitors(result));
  }
  return deliver(*make_report(std::move(result)), arguments, settings, {root, {}});
}

}  // namespace assay::cli
