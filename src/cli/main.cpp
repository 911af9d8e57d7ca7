#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "base/interrupt.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/parse.h"
#include "report/refusal.h"
#include "report/terminal.h"

namespace assay::cli {
namespace {

/// A closed standard stream would otherwise be taken by the first file or pipe that is opened.
void fill_closed_streams() {
  for (int stream = 0; stream <= 2; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) {
      open("/dev/null", O_RDONLY);
    }
  }
}

}  // namespace
}  // namespace assay::cli

int main(int count, char** words) {
  using namespace assay;
  cli::fill_closed_streams();
  std::ios::sync_with_stdio(false);
  catch_interrupts();
  try {
    return cli::parse_and_run(count, words);
  } catch (const Interrupted& interrupt) {
    std::cerr << "assay: interrupted\n";
    return 128 + interrupt.signal;
  } catch (const report::Refusal& refusal) {
    report::Terminal terminal(std::cerr, report::wants_colour(STDERR_FILENO),
                              {fs::current_path(), {}});
    for (const report::Finding& finding : refusal.findings()) {
      terminal.finding(finding);
      terminal.line();
    }
    terminal.line(
        fmt::format("assay: stopped by {}", count_of(refusal.findings().size(), "error")));
    return cli::status_could_not_run;
  } catch (const std::exception& error) {
    std::cerr << "assay: ";
    for (const std::string_view line : split_lines(error.what())) {
      std::cerr << report::printable(line) << '\n';
    }
    return cli::status_could_not_run;
  }
}
