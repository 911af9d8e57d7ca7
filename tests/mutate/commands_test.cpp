// Judging by a command. The Aptos CLI has no package to install, so `assay test` stands in for a
// toolchain, and a script for the CLI's documented output.
#include "mutate/packages.h"

namespace assay::test {
namespace {

using ::testing::UnorderedElementsAre;

constexpr std::string_view compared = R"(module 0x42::m {
    fun more(a: u64, b: u64): bool { a>b }
    #[test] fun t() { assert!(more(2, 1)); }
})";

Reply judge_by(const MovePackage& work, std::vector<std::string> flags) {
  flags.insert(flags.end(), {"--operators", "binary_operator_replacement"});
  return work.mutate(flags);
}

std::string own_tests() { return program().string() + " test {}"; }

TEST(Command, AgreesWithTheBuiltInRun) {
  const MovePackage work(compared);
  const std::vector<std::string> expected = mutants_in(judge_by(work, {}));
  EXPECT_THAT(expected,
              UnorderedElementsAre("> => <: invalid", "> => <=: killed", "> => ==: killed",
                                   "> => !=: survived", "> => >=: survived"));
  EXPECT_EQ(mutants_in(judge_by(work, {"--run", own_tests()})), expected);
  EXPECT_EQ(mutants_in(judge_by(
                work, {"--run", own_tests(), "--build", own_tests() + " --fail-on never"})),
            expected);
  EXPECT_EQ(read_file(work.path() / "sources/m.move"), compared);
  EXPECT_TRUE(fs::is_empty(work.outside() / "tmp"));
}

TEST(Command, GetsACopyWithItsDependencies) {
  const Reply reply =
      Workspace().run({"mutate", "--json", source_root() / "tests/cases/mutate/vesting",
                       "--downsampling-ratio-percentage", "98", "--run", own_tests()});
  EXPECT_EQ(reply.status, 0) << reply.err;
  EXPECT_GT(reply.json.at("killed"), 0);
  EXPECT_EQ(reply.json.at("unknown"), 0);
}

TEST(Command, ACrashOrATimeOutIsNoKill) {
  const MovePackage work(compared);
  const std::string script =
      "case $(cat {}/sources/m.move) in *a==b*) kill -SEGV $$;; *a!=b*) sleep 100;; *'a>=b'*) exit "
      "3;; *'a<=b'*) exit 1;; esac";
  const Reply reply = judge_by(work, {"--run", script, "--timeout", "1"});
  EXPECT_THAT(mutants_in(reply),
              UnorderedElementsAre("> => <: invalid", "> => <=: killed", "> => ==: unknown",
                                   "> => !=: unknown", "> => >=: unknown"));
  EXPECT_THAT(mutant_at(reply, 2, "!=").at("reason"), HasSubstr("time limit"));
}

TEST(Command, ABuildThatFailsForNoStatedReasonIsUnknown) {
  const Reply reply = judge_by(MovePackage(compared),
                               {"--run", "true {}", "--build", "grep -q 'a>b' {}/sources/m.move"});
  EXPECT_EQ(reply.json.at("invalid"), 1);
  EXPECT_EQ(reply.json.at("unknown"), 4);
}

TEST(Command, NeedsAPassingBaseline) {
  const MovePackage work(compared);
  for (const auto& [command, message] :
       {std::pair("false {}", "the baseline fails"),
        {"no-such-program {}", "not found"},
        {"echo 'Test result: OK. Total tests: 0; passed: 0' # {}", "runs no tests"},
        {"true", "needs {}"}}) {
    const Reply reply = judge_by(work, {"--run", command});
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(reply.err, HasSubstr(message));
  }
}

TEST(Command, ConfirmAsksTheAptosCliAboutSurvivorsOnly) {
  MovePackage work(compared);
  write_file(work.outside() / "bin/aptos", R"(#!/bin/sh
echo "$1 $2 $3 $4" >> calls
[ "$2" = test ] || exit 0
case $(cat "$5/sources/m.move") in
  *a!=b*) printf '[ FAIL    ] 0x42::m::t\nTest result: FAILED. Total tests: 1; passed: 0; failed: 1\n'; exit 1;;
  *'a>=b'*) echo '{ "Error": "Unexpected error" }'; exit 1;;
esac
echo 'Test result: OK. Total tests: 1; passed: 1; failed: 0'
)");
  fs::permissions(work.outside() / "bin/aptos", fs::perms::owner_all);
  work.set("PATH", (work.outside() / "bin").string() + ":/usr/bin:/bin");
  const Reply reply = judge_by(work, {"--confirm", "-j1"});
  EXPECT_EQ(mutant_at(reply, 2, "!=").at("killed_by"), "0x42::m::t");
  EXPECT_EQ(mutant_at(reply, 2, ">=").at("status"), "unknown");
  EXPECT_EQ(reply.finding("not-confirmed").at("level"), "warning");
  const std::string each = "move compile --dev --package-dir\nmove test --dev --package-dir\n";
  EXPECT_EQ(read_file(work.path() / "calls"), each + each + each);
}

TEST(Command, ARunThatIsKilledResumes) {
  const MovePackage work(compared);
  const std::string script =
      "if [ -e once ]; then grep -Eo 'a[<>=!]+b' {}/sources/m.move >>repeated; "
      "elif grep -q 'a>=b' {}/sources/m.move; then touch once; kill -9 $PPID; fi";
  EXPECT_NE(judge_by(work, {"-j1", "--run", script}).status, 0);
  const Reply resumed = judge_by(work, {"-j1", "--run", script});
  // The baseline, and the mutant that was cut short.
  EXPECT_EQ(read_file(work.path() / "repeated"), "a>b\na>=b\n");
  // The invalid mutant is judged so quickly that its entry may have waited for a shared commit.
  EXPECT_GE(resumed.json.at("cached"), 3);
  EXPECT_EQ(resumed.json.at("survived"), 4);
}

}  // namespace
}  // namespace assay::test
