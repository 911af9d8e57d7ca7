// P programs, of which what compiles is run, and candidate monitors.
#include "lang/p/search/explore.h"
#include "lang/p/syntax/lexer.h"
#include "mine/reading.h"
#include "mine/repair.h"
#include "report/refusal.h"
#include "targets.h"

namespace assay::fuzz {

std::vector<Piece> p_pieces(const std::string& text) {
  const Source source("input", text);
  Diagnostics diagnostics;
  std::vector<Piece> pieces;
  for (const auto& [kind, span] : p::lex(source, diagnostics)) {
    pieces.push_back({kind == p::Token::Kind::Mark ? std::hash<std::string_view>()(span.text()) : 0,
                      span.begin, span.end});
  }
  return pieces;
}

void take_p(const std::string& text) {
  constexpr std::size_t most_tests = 20;
  std::deque<Source> sources;
  sources.emplace_back("input", text);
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

void take_candidates(const std::string& text) {
  static const auto program = [] {
    Diagnostics diagnostics;
    return p::compile({Source("model", "event eTick: int; type tKey = int;")}, 0, diagnostics);
  }();
  auto candidates = mine::candidates_in(text, "input", mine::Origin::Model, *program);
  mine::settle_names(candidates, *program);
  if (!candidates.empty()) {
    mine::weakening_in(candidates.front().code, candidates.back().code, text);
  }
}

}  // namespace assay::fuzz
