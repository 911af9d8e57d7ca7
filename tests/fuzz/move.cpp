// Takes any text as a Move package: it is parsed, checked and compiled, and what compiles is run.
#include "base/fence.h"
#include "lang/move/natives/natives.h"
#include "lang/move/syntax/lexer.h"
#include "lang/move/unit_tests.h"
#include "report/refusal.h"
#include "targets.h"

namespace assay::move {
namespace {

constexpr Limits limits{.steps = 30'000, .memory = std::size_t{4} << 20};

void run(const Program& program, std::vector<UnitTest> tests) {
  // More inputs get to run if a function need not be marked as a test.
  for (const Module& module : program.model().modules()) {
    for (const Function& function : module.functions) {
      if (!function.is_inline && !function.is_native && !function.has("test") &&
          function.parameters.empty() && function.type_parameters.empty()) {
        tests.push_back({&function});
      }
    }
  }
  Machine machine(program, {.limits = limits, .find_native = find_native});
  for (const UnitTest& test : tests) {
    explain(test, run_test(machine, test));
  }
}

void take(const std::string& text) {
  static const std::string library = [] {
    permit_reading(ASSAY_LIBRARY);
    return read_file(ASSAY_LIBRARY);
  }();
  std::vector<Package> packages(2);
  packages[0].addresses = {{"std", Integer::of(1)}, {"auction", Integer::of(0xA0C)}};
  packages[1].addresses = packages[0].addresses;
  if (text.find("module std::vector") == std::string::npos) {
    packages[1].sources.emplace_back("library", library);
  }
  packages[0].sources.emplace_back("input", text);
  Diagnostics diagnostics;
  const Program program(std::move(packages), {}, diagnostics);
  Workers workers(0);
  check_root(program, workers, diagnostics);
  std::vector<UnitTest> tests;
  if (diagnostics.empty()) {
    tests = find_tests(program.model(), diagnostics);
  }
  if (diagnostics.empty()) {
    run(program, std::move(tests));
  } else {
    // This reads the place of each.
    std::ignore = report::Refusal(diagnostics);
  }
}

}  // namespace
}  // namespace assay::move

void assay::fuzz::take_move(const std::string& text) { move::take(text); }

std::vector<assay::fuzz::Piece> assay::fuzz::move_pieces(const std::string& text) {
  std::vector<Piece> pieces;
  for (move::Lexeme one = move::lex(text, 0); one.token != move::Token::End;
       one = move::lex(text, one.end)) {
    pieces.push_back({static_cast<std::size_t>(one.token), one.begin, one.end});
  }
  return pieces;
}
