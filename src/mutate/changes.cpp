#include "mutate/changes.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <climits>

#include "base/error.h"
#include "base/text.h"
#include "process/git.h"
#include "process/scratch.h"

namespace assay::mutate {
namespace {

std::set<std::string, std::less<>> names_in(std::string_view listing) {
  const std::vector<std::string_view> names = split(listing, {"\0", 1});
  return {names.begin(), names.end()};
}

}  // namespace

Changes::Changes(fs::path folder, const std::string& revision) : folder_(std::move(folder)) {
  folder_ = fs::canonical(trim(git({"rev-parse", "--show-toplevel"})));
  try {
    // Before the first commit, everything is new.
    const bool is_unborn = revision == "HEAD" &&
                           trim(git({"rev-list", "-1", "--ignore-missing", "HEAD", "--"})).empty();
    base_ = trim(is_unborn ? git({"hash-object", "-t", "tree", "/dev/null"})
                           : git({"merge-base", "--end-of-options", revision, "HEAD"}));
  } catch (const Error& error) {
    throw Error("cannot compare with `{}`: {}\nA shallow clone needs its history fetched first.",
                revision, error.what());
  }
  committed_ = names_in(git({"ls-tree", "-r", "-z", "--name-only", base_}));
  changed_ = names_in(git({"diff-index", "-z", "--name-only", base_}));
}

std::string Changes::git(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(),
                   {"-C", folder_, "--literal-pathspecs", "--no-optional-locks"});
  return process::run_git(arguments);
}

std::set<fs::path> Changes::paths_in(std::string_view listing) const {
  std::set<fs::path> paths;
  for (const std::string& name : names_in(listing)) {
    paths.insert(folder_ / name);
  }
  return paths;
}

std::set<fs::path> Changes::files() const {
  return paths_in(git({"diff", "-z", "--name-only", "--no-renames", "--no-ext-diff",
                       "--ignore-submodules=none", base_, "--"}) +
                  git({"ls-files", "-z", "--others", "--exclude-standard"}));
}

std::set<fs::path> Changes::all_files() const {
  return paths_in(git({"ls-files", "-z", "--recurse-submodules"}) +
                  git({"ls-files", "-z", "--others", "--exclude-standard"}));
}

std::set<fs::path> Changes::files_that_mention(const std::set<std::string>& words) const {
  const process::Scratch scratch;
  write_file(scratch.path() / "words", fmt::to_string(fmt::join(words, "\n")));
  const auto search = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"-C", folder_, "grep", "--no-color", "-zlaiwF", "-f",
                                         scratch.path() / "words"});
    return process::run_git(arguments, {}, true);
  };
  // The first enters nested repositories, but leaves out what is tracked although ignored.
  return paths_in(search({"--no-index", "--exclude-standard"}) + search({"--recurse-submodules"}));
}

Changes::Ranges Changes::ranges_in(const std::string& file) const {
  if (!committed_.contains(file)) {
    return {{1, INT_MAX}};
  }
  const std::string diff = changed_.contains(file)
                               ? git({"diff-index", "--patch", "--unified=0", "--text",
                                      "--ignore-space-at-eol", base_, "--", file})
                               : "";
  Ranges ranges;
  for (const std::string_view line : split_lines(diff)) {
    if (line.starts_with("@@ ")) {
      const std::vector<std::string_view> numbers = split(split(line).at(2), "+,");
      const auto first = static_cast<int>(parse_integer(numbers.at(0)).value_or(1));
      const auto count =
          static_cast<int>(numbers.size() > 1 ? parse_integer(numbers[1]).value_or(1) : 1);
      // Lines that were only removed count as a change to their two neighbours.
      ranges.emplace_back(first, count == 0 ? first + 1 : first + count - 1);
    }
  }
  return ranges;
}

bool Changes::touch(Span span) {
  if (!ranges_.contains(span.source)) {
    ranges_[span.source] =
        ranges_in(fs::canonical(span.source->file()).lexically_relative(folder_));
  }
  const int first = span.place().line;
  const int last = span.source->place(span.end).line;
  return std::ranges::any_of(ranges_[span.source], [&](const auto& range) {
    return range.first <= last && first <= range.second;
  });
}

}  // namespace assay::mutate
