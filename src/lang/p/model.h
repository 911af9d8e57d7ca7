// A project and its chosen tests, which can be compiled again with changes.
#pragma once

#include "lang/p/project.h"
#include "lang/p/search/ride.h"

namespace assay::p {

struct Choice {
  Search search;
  /// A part, and the start, of a test's name.
  std::string filter;
  std::string prefix;
  std::vector<fs::path> foreign;
  /// A main machine and a module expression, which stand in for the project's tests.
  std::string main;
  std::string module;
};

struct Change {
  /// In the model's own program; absent for no edit.
  Span span;
  std::string_view replacement;
  std::span<const Source> added;
  bool has_marks = false;
};

class Model {
 public:
  /// Throws `Refusal` if it does not compile. Given the sources of another's program, it reads
  /// none.
  Model(const fs::path& path, const Choice& choice, const settings::Settings& settings,
        std::deque<Source> sources = {});

  const Project& project() const { return project_; }
  const fs::path& folder() const { return folder_; }
  /// With marks.
  const Program& program() const { return *program_; }
  const Search& search() const { return search_; }
  bool has_tests() const { return !courses_.empty(); }
  /// Throws `Refusal` if there are none.
  void require_tests() const;

  /// The chosen tests in turn. The budget is for when the user has given no number of schedules.
  Plan plan(std::uint64_t schedules, std::uint64_t steps) const;

  /// Its tests have the same indexes as the model's. Good only for its sources after an error.
  std::unique_ptr<Program> compile(const Change& change, Diagnostics& diagnostics) const;

 private:
  Project project_;
  fs::path folder_;
  Search search_;
  std::size_t supplied_;
  std::unique_ptr<Program> program_;
  std::vector<Course> courses_;
};

}  // namespace assay::p
