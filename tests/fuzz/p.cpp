// Takes any text as a P program: it is parsed, checked and compiled, and what compiles is run.
#include "lang/p/search/explore.h"
#include "lang/p/syntax/lexer.h"
#include "language.h"
#include "report/refusal.h"

namespace assay::fuzz {

std::vector<Piece> pieces_of(const std::string& text) {
  const Source source("input", text);
  Diagnostics diagnostics;
  std::vector<Piece> pieces;
  for (const auto& [kind, span] : p::lex(source, diagnostics)) {
    pieces.push_back({kind == p::Token::Kind::Mark ? std::hash<std::string_view>()(span.text()) : 0,
                      span.begin, span.end});
  }
  return pieces;
}

void take(std::string text) {
  constexpr std::size_t most_tests = 20;
  std::deque<Source> sources;
  sources.emplace_back("input", std::move(text));
  Diagnostics diagnostics;
  const auto program = p::compile(std::move(sources), 0, diagnostics);
  if (!diagnostics.empty()) {
    // This reads the place of each.
    std::ignore = report::Refusal(diagnostics);
    return;
  }
  for (const p::Test& test : program->tests | std::views::take(most_tests)) {
    const auto deadline = p::Clock::now() + std::chrono::milliseconds(20);
    p::Runner runner(*program, test, std::size_t{1} << 20, deadline);
    p::Sampler sampler({}, {}, 0, 20);
    p::Trace trace;
    runner.run(sampler.chooser_for(1), {.most_steps = 100, .trace = &trace});
    p::Exploration result;
    exhaust(runner, {.bounds = {.unfair_steps = 60}, .schedules = 3}, [](double) {}, result);
  }
}

}  // namespace assay::fuzz
