#include "base/ignore_rules.h"

#include <fmt/format.h>
#include <rapidcheck.h>

#include <set>

#include "base/survey.h"
#include "base/text.h"
#include "support/assay.h"

namespace assay::test {
namespace {

/// A path that ends in a slash is a folder.
bool ignores(std::string_view lines, std::string_view path) {
  IgnoreRules rules;
  rules.add(lines, "/top", "rules");
  const bool is_folder = path.ends_with('/');
  path.remove_suffix(is_folder ? 1 : 0);
  return !rules.ignored_by(fs::path("/top") / path, is_folder).empty();
}

std::set<std::string> surveyed(const fs::path& root) {
  const auto wanted = [](const fs::path& file) { return file.filename() != ".gitignore"; };
  std::set<std::string> names;
  for (const fs::path& file : survey_folder(root, wanted, {}).files) {
    names.insert(file.lexically_relative(root));
  }
  return names;
}

TEST(IgnoreRules, ASlashAnchorsAPatternOrAsksForAFolder) {
  EXPECT_TRUE(ignores("*.v", "deep/down/A.v"));
  EXPECT_TRUE(ignores("/A.v", "A.v"));
  EXPECT_FALSE(ignores("/A.v", "deep/A.v"));
  EXPECT_FALSE(ignores("old/*.v", "deep/old/A.v"));
  EXPECT_FALSE(ignores("old/*.v", "old/deep/A.v"));
  EXPECT_TRUE(ignores("old/", "deep/old/"));
  EXPECT_FALSE(ignores("old/", "deep/old"));
  EXPECT_FALSE(ignores("*", "/topmost/A.v"));
}

TEST(IgnoreRules, TwoStarsCrossFolders) {
  EXPECT_TRUE(ignores("a/**/b", "a/b"));
  EXPECT_TRUE(ignores("a/**/b", "a/x/b/y/b"));
  EXPECT_TRUE(ignores("a/***/b", "a/x/y/b"));
  EXPECT_TRUE(ignores("a/**", "a/x/y"));
  EXPECT_FALSE(ignores("a/**", "a/"));
}

TEST(IgnoreRules, TheLastMatchDecides) {
  EXPECT_FALSE(ignores("*.v\n!Keep.v", "Keep.v"));
  EXPECT_TRUE(ignores("!Keep.v\n*.v", "Keep.v"));
}

TEST(IgnoreRules, ReadsLinesAsGitDoes) {
  EXPECT_TRUE(ignores("\xEF\xBB\xBF*.v  \r\n\r\n", "A.v"));
  EXPECT_FALSE(ignores("#A.v", "#A.v"));
  EXPECT_TRUE(ignores("\\#A.v", "#A.v"));
  EXPECT_TRUE(ignores("a\\ ", "a "));
  EXPECT_TRUE(ignores("a\\\\ ", "a\\"));
  EXPECT_FALSE(ignores("a//b", "a/b"));
  EXPECT_FALSE(ignores("a//", "a/"));
  EXPECT_FALSE(ignores("[a", "[a"));
}

TEST(Survey, RulesComeFromAboveUnlessTheyHideTheFolderThatWasNamed) {
  const Workspace work;
  work.write(".git/info/exclude", "local\n");
  work.write(".gitignore", "*.tmp\n/vendor\n");
  for (const char* file : {"src/a", "src/b.tmp", "src/local", "vendor/c"}) {
    work.write(file, "");
  }
  EXPECT_THAT(surveyed(work.path()), ElementsAre("src/a"));
  EXPECT_THAT(surveyed(work.path() / "src"), ElementsAre("a"));
  EXPECT_THAT(surveyed(work.path() / "vendor"), ElementsAre("c"));
}

rc::Gen<std::string> joined(const rc::Gen<std::string>& piece, std::string_view separator,
                            std::size_t most) {
  return rc::gen::map(
      rc::gen::resize(static_cast<int>(most), rc::gen::container<std::vector<std::string>>(
                                                  rc::gen::resize(rc::kNominalSize, piece))),
      [separator](const std::vector<std::string>& pieces) {
        return fmt::format("{}", fmt::join(pieces, separator));
      });
}

/// Some versions of git let the stars of `a**/b` cross folders, against its own manual.
bool is_read_alike_by_every_git(const std::string& line) {
  const std::string_view pattern = std::string_view(line).substr(line.starts_with('!') ? 1 : 0);
  const std::size_t stars = pattern.find("**");
  return stars == std::string_view::npos || stars == 0 || pattern[stars - 1] == '/';
}

TEST(Survey, KeepsTheFilesThatGitKeeps) {
  REQUIRE_TOOL("git");
  const Workspace work;
  ASSERT_EQ(work.shell("git init -q").status, 0);
  std::set<std::string> files;
  for (const char* folder : {"", "a/", "a/a/", "a/b/", "a/b/a/", "b/", "ab/"}) {
    for (const char* name : {"c", "c ", "ac", "a.c", "!c", "#c", "c\\", "[c"}) {
      work.write(*files.insert(std::string(folder) + name).first, "");
    }
  }
  write_file(work.outside() / "files",
             fmt::format("{}{}", fmt::join(files, std::string(1, 0)), '\0'));
  const auto piece = rc::gen::element<std::string>("a", "b", "c", "a/", "b/", "/", "/", "*", "*",
                                                   "**", "**/", "/**", "?", ".", "!", "#", " ",
                                                   "\\", "[ab]", "[!a]", "[a-c]", "[");
  const auto rules =
      joined(rc::gen::suchThat(joined(piece, "", 4), is_read_alike_by_every_git), "\n", 5);

  EXPECT_TRUE(rc::check([&] {
    work.write(".gitignore", *rules);
    work.write("a/.gitignore", *rules);
    const Reply git = work.shell("git check-ignore -z --stdin <../files");
    RC_ASSERT(git.status <= 1);
    std::set<std::string> kept = files;
    for (const std::string_view ignored : split(git.out, {"\0", 1})) {
      kept.erase(std::string(ignored));
    }
    RC_ASSERT(surveyed(work.path()) == kept);
  }));
}

}  // namespace
}  // namespace assay::test
