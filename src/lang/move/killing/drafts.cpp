// A test is given to the user only after the very text has been compiled and run.
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/diff.h"
#include "base/text.h"
#include "lang/move/killing/hunt.h"
#include "lang/move/killing/writer.h"
#include "lang/move/syntax/lexer.h"
#include "report/refusal.h"

namespace assay::move::killing {

namespace {

/// As much as `mutate` gives a test before it takes a mutant to be endless.
constexpr std::uint64_t ample_steps = 36'000'000;
constexpr int context_lines = 2;
constexpr std::string_view preface =
    "    // Written by `assay mutate`. These tests record what the code does now, which may not "
    "be\n"
    "    // what was meant: check each expected value.\n";

/// `git apply` looks for a hunk at its new line, which earlier hunks move.
std::string shifted(std::string hunk, std::ptrdiff_t lines) {
  const std::size_t begin = hunk.find('+') + 1;
  const std::size_t size = hunk.find_first_of(", ", begin) - begin;
  const long long first = parse_integer(hunk.substr(begin, size)).value_or(0);
  return hunk.replace(begin, size, std::to_string(first + lines));
}

/// Adds drafts to the ends of their modules.
class Insertions {
 public:
  explicit Insertions(std::span<const Draft> drafts) {
    std::map<const Module*, std::string> texts;
    std::map<const Function*, int> counts;
    for (const Draft& draft : drafts) {
      const Module& module = *draft.target->module;
      std::string name;
      do {
        name = fmt::format("records_{}_{}", draft.target->name, ++counts[draft.target]);
      } while (module.member(name));
      std::string& text = texts.try_emplace(&module, fmt::format("\n{}", preface)).first->second;
      text += '\n' + boost::replace_first_copy(draft.text, name_mark, name);
      names.push_back(fmt::format("{}::{}", module.full_name(), name));
    }
    for (auto& [module, text] : texts) {
      const Source& source = *module->name.source;
      const std::uint32_t open = lex(source.text(), module->name.end).begin;
      const std::uint32_t close = end_of_braces(source.text(), open).value_or(open + 1) - 1;
      if (contains(source.text(), "\r\n")) {
        boost::replace_all(text, "\n", "\r\n");
      }
      edits_[source.file()][close] = {Span{&source, close, close}, std::move(text)};
    }
  }

  std::vector<Package> applied_to(std::span<const Package> original) const {
    std::vector<Package> packages(original.begin(), original.end());
    for (Source& source : packages[0].sources) {
      if (const auto own = edits_.find(source.file()); own != edits_.end()) {
        std::string text(source.text());
        for (const auto& [offset, edit] : own->second | std::views::reverse) {
          text.insert(offset, edit.second);
        }
        source = Source(source.file(), std::move(text));
      }
    }
    return packages;
  }

  std::string diff(const fs::path& folder) const {
    std::string text;
    for (const auto& [file, edits] : edits_) {
      // The tab ends a name that holds spaces.
      const std::string name = fs::path(file).lexically_relative(folder).string();
      text += fmt::format("--- a/{0}{1}\n+++ b/{0}{1}\n", name, contains(name, " ") ? "\t" : "");
      std::ptrdiff_t shift = 0;
      for (const auto& [span, added] : hunks_of(edits)) {
        text += shifted(hunk_of(span, added, context_lines), shift);
        shift += std::ranges::count(added, '\n') - std::ranges::count(span.text(), '\n');
      }
    }
    return text;
  }

  /// The full name of each draft.
  std::vector<std::string> names;

 private:
  using Edit = std::pair<Span, std::string>;

  /// Joins those whose context would overlap.
  static std::vector<Edit> hunks_of(const std::map<std::uint32_t, Edit>& edits) {
    std::vector<Edit> hunks;
    for (const auto& [span, added] : edits | std::views::values) {
      const Span gap{span.source, hunks.empty() ? 0 : hunks.back().first.end, span.begin};
      if (hunks.empty() || std::ranges::count(gap.text(), '\n') > context_lines + context_lines) {
        hunks.emplace_back(span, added);
      } else {
        hunks.back().first.end = span.end;
        hunks.back().second.append(gap.text()).append(added);
      }
    }
    return hunks;
  }

  std::map<std::string, std::map<std::uint32_t, Edit>> edits_;
};

std::unique_ptr<Suite> compile(const Hunt& hunt, std::span<const Draft> drafts) {
  Options options = hunt.options;
  options.filter.clear();
  try {
    return std::make_unique<Suite>(Insertions(drafts).applied_to(hunt.suite.program().packages()),
                                   options, hunt.settings, hunt.workers);
  } catch (const report::Refusal&) {
    return nullptr;
  }
}

/// By halves, since nearly all do.
void keep_compiling(const Hunt& hunt, std::span<const Draft> drafts, std::vector<Draft>& into) {
  if (compile(hunt, drafts)) {
    std::ranges::copy(drafts, std::back_inserter(into));
  } else if (drafts.size() > 1) {
    keep_compiling(hunt, drafts.first(drafts.size() / 2), into);
    keep_compiling(hunt, drafts.subspan(drafts.size() / 2), into);
  }
}

/// What each draft really kills, which is nothing if it fails on the original.
std::vector<std::set<std::size_t>> run_drafts(const Suite& suite, std::span<const Draft> drafts,
                                              std::span<const Quarry> quarry) {
  const CallGraph graph(suite.program());
  Machine machine(suite.program(), suite.machine_options());
  const std::vector<std::string> names = Insertions(drafts).names;
  std::map<std::string, std::vector<std::pair<std::size_t, const UnitTest*>>> reaching;
  for (const UnitTest& test : suite.tests()) {
    const auto draft = std::ranges::find(names, full_name(*test.function));
    if (draft != names.end() && judge(test, run_test(machine, test)) == TestVerdict::Pass) {
      for (const Function* reached : graph.reach_of(*test.function)) {
        reaching[full_name(*reached)].emplace_back(draft - names.begin(), &test);
      }
    }
  }
  std::vector<std::set<std::size_t>> kills(drafts.size());
  for (std::size_t one = 0; one < quarry.size(); ++one) {
    const std::unique_ptr<Patch> patch = patch_of(graph, quarry[one]);
    if (!patch->fault().empty()) {
      continue;
    }
    const Patch::Installed installed(*patch, machine);
    for (const auto& [draft, test] : reaching[quarry[one].function]) {
      const bool is_meant = drafts[draft].kills.contains(one);
      machine.limit_steps(is_meant ? ample_steps : proof::trial_options().limits.steps);
      const Outcome outcome = run_test(machine, *test);
      const bool is_cut_short =
          !is_meant && outcome.failure && outcome.failure->status == Status::OutOfGas;
      if (!is_cut_short && judge(*test, outcome) == TestVerdict::Fail) {
        kills[draft].insert(one);
      }
    }
  }
  return kills;
}

}  // namespace

std::string prove_drafts(const Hunt& hunt, std::vector<Draft> drafts, std::span<Quarry> quarry) {
  std::unique_ptr<Suite> suite = drafts.empty() ? nullptr : compile(hunt, drafts);
  if (!suite && !drafts.empty()) {
    const std::vector<Draft> all = std::exchange(drafts, {});
    keep_compiling(hunt, all, drafts);
    suite = compile(hunt, drafts);
  }
  if (!suite) {
    return {};
  }
  const std::vector<std::set<std::size_t>> kills = run_drafts(*suite, drafts, quarry);
  std::vector<Draft> kept;
  for (const std::size_t at : fewest_that_kill(kills)) {
    kept.push_back({drafts[at].target, drafts[at].text, kills[at]});
  }
  const Insertions insertions(kept);
  for (std::size_t at = kept.size(); at-- > 0;) {
    for (const std::size_t one : kept[at].kills) {
      quarry[one].is_equivalent = false;
      quarry[one].test = insertions.names[at];
    }
  }
  return insertions.diff(hunt.suite.program().root().folder);
}

}  // namespace assay::move::killing
