#include "lang/p/model.h"

#include "base/text.h"
#include "report/refusal.h"

namespace assay::p {

Model::Model(const fs::path& path, const Choice& choice, const settings::Settings& settings,
             std::deque<Source> sources)
    : project_(sources.empty() ? read_project(path) : Project{.path = path}),
      folder_(fs::is_directory(path) ? path : path.parent_path()),
      search_(choice.search.under(settings)),
      supplied_(choice.foreign.size()) {
  if (search_.strategy.kind == Strategy::Kind::Exhaustive) {
    throw Error("only `assay test` searches exhaustively; name another --strategy");
  }
  constexpr std::string_view given_test = "tcAssertIn";
  if (sources.empty()) {
    sources = read_sources(project_, choice.foreign);
    if (!choice.main.empty()) {
      sources.emplace_front("--assert-in", fmt::format("test {} [main = {}]: {};", given_test,
                                                       choice.main, choice.module));
    }
  }
  Diagnostics diagnostics;
  program_ = p::compile(std::move(sources), supplied_, diagnostics, true);
  report::require_none(diagnostics);
  for (const Test& test : program_->tests) {
    if (choice.main.empty()
            ? contains(test.name, choice.filter) && test.name.starts_with(choice.prefix)
            : test.name == given_test) {
      Runner pilot(*program_, test, search_.memory, search_.deadline());
      courses_.push_back({static_cast<std::size_t>(&test - program_->tests.data()),
                          typical_length(pilot, search_)});
    }
  }
}

void Model::require_tests() const {
  if (!has_tests()) {
    throw report::Refusal(
        {{.rule = "no-tests",
          .message = program_->tests.empty() ? "this project has no test, and no machine `Main`"
                                             : "no test of this project has such a name",
          .place = {project_.path},
          .next_step = "`assay test --list-tests` shows the names"}});
  }
}

Plan Model::plan(std::uint64_t schedules, std::uint64_t steps) const {
  const std::uint64_t wanted = search_.schedules.value_or(schedules);
  return {search_,
          {search_.strategy},
          courses_,
          wanted == 0 ? Runner::never / 2 : std::max<std::uint64_t>(wanted, courses_.size()),
          search_.schedules ? Runner::never : steps};
}

std::unique_ptr<Program> Model::compile(const Change& change, Diagnostics& diagnostics) const {
  std::deque<Source> sources;
  for (const Source& source : program_->sources) {
    if (&source == change.span.source) {
      sources.emplace_back(source.file(), std::string(source.text())
                                              .replace(change.span.begin, change.span.text().size(),
                                                       change.replacement));
    } else {
      sources.push_back(source);
    }
  }
  sources.insert(sources.end() - static_cast<std::ptrdiff_t>(supplied_), change.added.begin(),
                 change.added.end());
  return p::compile(std::move(sources), supplied_, diagnostics, change.has_marks);
}

}  // namespace assay::p
