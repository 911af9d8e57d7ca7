// Takes any text as a Move package: it is parsed, checked and compiled, and what compiles is run.
#include <random>

#include "lang/move/natives/natives.h"
#include "lang/move/syntax/lexer.h"
#include "lang/move/unit_tests.h"
#include "report/refusal.h"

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

void take(std::string text) {
  static const std::string library = read_file(ASSAY_LIBRARY);
  std::vector<Package> packages(2);
  packages[0].addresses = {{"std", Integer::of(1)}, {"auction", Integer::of(0xA0C)}};
  packages[1].addresses = packages[0].addresses;
  if (text.find("module std::vector") == std::string::npos) {
    packages[1].sources.emplace_back("library", library);
  }
  packages[0].sources.emplace_back("input", std::move(text));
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

/// Puts one run of tokens in the place of another that begins and ends alike. Changes to bytes
/// seldom get past the parser, and these mostly do.
std::string spliced(std::string text, std::minstd_rand& random) {
  std::vector<Lexeme> tokens;
  for (Lexeme one = lex(text, 0); one.token != Token::End; one = lex(text, one.end)) {
    tokens.push_back(one);
  }
  for (int tries = 0; tries < 2000 && !tokens.empty(); ++tries) {
    const auto any_run = [&] {
      const std::size_t first = random() % tokens.size();
      const std::size_t last = first + (random() % 2 == 0 ? 0 : random() % 16);
      return std::pair(tokens[first], tokens[std::min(last, tokens.size() - 1)]);
    };
    const auto [old_first, old_last] = any_run();
    const auto [new_first, new_last] = any_run();
    const std::string old_run = text.substr(old_first.begin, old_last.end - old_first.begin);
    const std::string new_run = text.substr(new_first.begin, new_last.end - new_first.begin);
    const auto left_open = [](std::string_view run) {
      using std::ranges::count;
      return std::pair(count(run, '(') - count(run, ')'), count(run, '{') - count(run, '}'));
    };
    if (old_first.token == new_first.token && old_last.token == new_last.token &&
        old_run != new_run && left_open(old_run) == left_open(new_run)) {
      return text.replace(old_first.begin, old_run.size(), new_run);
    }
  }
  return text;
}

}  // namespace
}  // namespace assay::move

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t most,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  return random() % 4 == 0 ? LLVMFuzzerMutate(bytes, size, most)
                           : assay::move::spliced({bytes, size}, random).copy(bytes, most);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  assay::move::take({bytes, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
