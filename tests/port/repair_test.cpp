// Scripts stand in for the language model.
#include "base/error.h"
#include "port/repair/answer.h"
#include "support/port.h"

namespace assay::test {
namespace {

constexpr std::string_view two_tests =
    "set -e\ntest \"$(./c/prog 0)\" = 0\ntest \"$(./c/prog 21)\" = 42\n";

TEST_F(Port, RepairKeepsOnlyWhatTheTestsBearOut) {
  REQUIRE_VALUES();
  write_pair("3 * n", two_tests);
  workspace.write("1", "--- a/test.sh\n+++ b/test.sh\n@@ -1 +1 @@\n-set -e\n+exit 0\n");
  workspace.write("2", "```rust\nfn twice(n: i32) -> i32 { m }\n```\n");
  workspace.write("3", "```rust\nfn twice(n: i32) -> i32 { n + 21 }\n```\n");
  workspace.write("4",
                  "It should double.\n```rust\nfn twice(n: i32) -> i32 {\n    2 * n\n}\n```\n");
  const Reply reply =
      run("repair", {"--agent", "echo >>calls; cat >prompt$(wc -l <calls); cat $(wc -l <calls)",
                     "--output", "fix.diff"});
  ASSERT_EQ(reply.status, 0) << reply.out << reply.err;
  const Json& rounds = reply.json["rounds"];
  ASSERT_EQ(rounds.size(), 4);
  EXPECT_THAT(rounds[0]["outcome"].get<std::string>(), HasSubstr("may not be changed"));
  EXPECT_THAT(rounds[1]["outcome"].get<std::string>(), HasSubstr("cannot find value `m`"));
  EXPECT_EQ(rounds[2]["outcome"], "rolled back: it breaks test 1");
  for (const char* part :
       {"./c/prog 21", "return 2 * n;", "3 * n", "result = 63", "it breaks test 1"}) {
    EXPECT_THAT(read_file(workspace.path() / "prompt4"), HasSubstr(part));
  }
  EXPECT_EQ(read_file(workspace.path() / "rust/src/main.rs"), doubling_rust("3 * n"));
  EXPECT_EQ(workspace.shell("patch -p1 <fix.diff").status, 0);
  EXPECT_EQ(read_file(workspace.path() / "rust/src/main.rs"), doubling_rust());
}

TEST_F(Port, RepairIsBoundedAndAppliesOnlyWhenAsked) {
  write_pair("3 * n", two_tests);
  const Reply futile = run("repair", {"--agent", "echo 'fn twice(n: i32) -> i32 { 4 * n }'",
                                      "--rounds", "2", "--apply"});
  EXPECT_EQ(futile.status, 1);
  EXPECT_EQ(futile.json["rounds"].size(), 2);
  EXPECT_EQ(futile.json["diff"], "");
  EXPECT_EQ(run("repair", {"--agent", "echo 'fn twice(n: i32) -> i32 { n + n }'", "--apply"})
                .json["applied"],
            true);
  EXPECT_EQ(run("check").status, 0);
}

TEST(Answer, TakesEachFormOfEdit) {
  const port::Sources before{
      {"/p/src/a.rs", "const N: u8 = 1;\nfn f() { \"}\"; }\nfn g() {\n    1\n}\n"},
      {"/p/src/b.rs", "fn h() {}\n"}};
  const auto apply = [&](std::string_view answer) {
    return port::apply_answer(answer, before, {"/p/src/a.rs", 2});
  };
  EXPECT_EQ(apply("fn f() { 2 }").at("/p/src/a.rs"),
            "const N: u8 = 1;\nfn f() { 2 }\nfn g() {\n    1\n}\n");
  EXPECT_THAT(apply("```\nconst N: u8 = 2;\n```").at("/p/src/a.rs"),
              ::testing::StartsWith("const N: u8 = 2;\nfn f"));
  EXPECT_EQ(apply("fn h() { 3 }").at("/p/src/b.rs"), "fn h() { 3 }\n");
  EXPECT_THAT(
      apply(
          "--- a/rust/src/a.rs\n+++ b/rust/src/a.rs\n@@ -9,2 +9,2 @@\n fn g() {\n-    1\n+    5\n")
          .at("/p/src/a.rs"),
      HasSubstr("    5\n}"));
  EXPECT_EQ(apply("src/b.rs\n<<<<<<< SEARCH\nfn h() {}\n=======\nfn i() {}\n>>>>>>> REPLACE\n")
                .at("/p/src/b.rs"),
            "fn i() {}\n");
  EXPECT_EQ(apply("I cannot tell."), before);
  EXPECT_THROW(apply("@@ -1 +1 @@\n-absent\n+text\n"), Error);
  const std::string deep = fmt::format("{}", fmt::join(std::string(200'000, 'd'), "/"));
  EXPECT_EQ(apply(fmt::format("+++ {}/b.rs\n@@ -1 +1 @@\n-fn h() {{}}\n+fn j() {{}}\n", deep))
                .at("/p/src/b.rs"),
            "fn j() {}\n");
}

}  // namespace
}  // namespace assay::test
