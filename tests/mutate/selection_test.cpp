// Choosing mutants, gating on them, and not judging them twice.
#include "mutate/packages.h"

namespace assay::test {
namespace {

TEST(Selection, TakesNamesAsMoveMutatorDoes) {
  const MovePackage work(vault);
  EXPECT_THAT(values_of(work.mutate({"run", "--package-dir", ".", "--coverage", "--mutate-modules",
                                     "all", "--mutate-functions", "open;vault::unused"}),
                        "function"),
              ElementsAre("vault::open", "vault::unused"));
  work.write("sources/n.move", "module 0x42::n { fun f(): u8 { 1 } }");
  EXPECT_THAT(values_of(work.mutate({"--mutate-modules", "n"}), "function"), ElementsAre("n::f"));
  EXPECT_THAT(values_of(work.mutate({"sources/n.move"}), "function"), ElementsAre("n::f"));
}

TEST(Selection, SuggestsTheNearestName) {
  const MovePackage work(vault);
  for (const auto& [flag, wrong, right] : {std::tuple("--mutate-modules", "valt", "`vault`"),
                                           {"--mutate-functions", "withdrw", "`withdraw`"},
                                           {"--operators", "delete_cal", "`delete_call`"},
                                           {"--mode", "hevy", "heavy"}}) {
    const Reply reply = work.mutate({flag, wrong});
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(reply.err, HasSubstr(right));
  }
}

TEST(Selection, LeavesSkippedAndTestCodeAlone) {
  const MovePackage work(
      replaced(vault, "public fun withdraw", "#[mutation::skip] public fun withdraw"));
  work.write("sources/n.move", "#[mutation::skip] module 0x42::n { fun f(): u8 { 1 } }");
  work.write("sources/o.move", "module 0x42::o { #[test_only] fun f(): u8 { 1 } }");
  work.write("tests/p.move", "module 0x42::p { fun f(): u8 { 1 } }");
  EXPECT_THAT(values_of(work.mutate(), "function"),
              ElementsAre("vault::open", "vault::require_admin", "vault::unused"));
}

TEST(Selection, DownsamplesByTheSeed) {
  const MovePackage work(vault);
  const auto sample = [&](const char* seed) {
    return mutants_in(work.mutate({"--downsampling-ratio-percentage", "33", "--seed", seed}));
  };
  const std::size_t all = mutants_in(work.mutate()).size();
  EXPECT_EQ(sample("1").size(), all * 67 / 100);
  EXPECT_EQ(sample("1"), sample("1"));
  EXPECT_NE(sample("1"), sample("2"));
}

TEST(Selection, SinceTakesTheLinesThatTheBranchChanged) {
  REQUIRE_TOOL("git");
  const MovePackage work(vault);
  const std::string commit =
      "git add -A && git -c user.name=t -c user.email=t@example.com commit -qm t";
  ASSERT_EQ(work.shell("git init -qb main && " + commit +
                       " && git branch work && sed -i 's/x + 1/x + 2/' sources/m.move && " +
                       commit + " && git checkout -q work")
                .status,
            0);
  const Reply unchanged = work.mutate({"--since", "main", "--min-score", "1"});
  EXPECT_EQ(unchanged.status, 0);
  EXPECT_TRUE(unchanged.json.at("score").is_null());

  work.write("sources/m.move", replaced(vault, "balance - amount", "balance  - amount"));
  work.write("sources/né w.move", "module 0x42::n { fun f(x: u8): u8 { x << x } }");
  const Reply reply =
      work.mutate({"--since", "main", "--operators", "binary_operator_replacement"});
  EXPECT_THAT(values_of(reply, "original"), ElementsAre("-", "<<"));
  EXPECT_EQ(work.mutate({"--since", "main", "--downsampling-ratio-percentage", "100"}).status, 2);
  EXPECT_THAT(work.mutate({"--since=--output=x"}).err,
              HasSubstr("cannot compare with `--output=x`"));
}

TEST(Gate, ACommentAcceptsOneSurvivor) {
  const std::string comment =
      "// assay-accept binary_operator_replacement `>=` equal amounts give 0 either way\n";
  const std::vector<std::string> flags{"--mutate-functions",          "withdraw",    "--operators",
                                       "binary_operator_replacement", "--min-score", "95%"};
  const Reply before = MovePackage(vault).mutate(flags);
  EXPECT_EQ(before.status, 1);

  const Reply after =
      MovePackage(replaced(vault, "if (amount", comment + "if (amount")).mutate(flags);
  EXPECT_EQ(after.status, 0) << after.out;
  EXPECT_EQ(after.json.at("score"), before.json.at("score"));
  EXPECT_EQ(mutant_at(after, 13, ">=").at("accepted"), true);
  EXPECT_EQ(after.json.at("findings").size() + 2, before.json.at("findings").size());

  const Reply stale =
      MovePackage(replaced(vault, "= balance;", "= balance; " + replaced(comment, ">=", "<")))
          .mutate(flags);
  EXPECT_EQ(stale.finding("stale-acceptance").at("line"), 12);
}

TEST(Gate, ACommentNamesWhichOfTwo) {
  const std::string source = R"(module 0x42::m {
    // assay-accept binary_operator_replacement `>=` #2
    fun f(a: u8, b: u8): bool { a > 1 && b > 1 }
    #[test] fun t() { assert!(!f(2, 1)); }
})";
  const Reply reply = MovePackage(source).mutate();
  EXPECT_EQ(mutant_at(reply, 3, ">=").at("accepted"), false);
  EXPECT_EQ(reply.finding("stale-acceptance").at("line"), 2);
  EXPECT_THAT(MovePackage(replaced(source, "ment", "mnt"))
                  .mutate()
                  .finding("bad-acceptance")
                  .at("next_step"),
              HasSubstr("binary_operator_replacement"));
}

TEST(Gate, SurvivorsAreWarnings) {
  const MovePackage work(vault);
  EXPECT_EQ(work.mutate({"--fail-on", "warning"}).status, 1);
  EXPECT_EQ(work.mutate({"--min-score", "0.1"}).status, 0);
  EXPECT_EQ(work.mutate({"--min-score", "99"}).status, 1);
  EXPECT_EQ(work.mutate({"--min-score", "nan"}).status, 2);
}

TEST(MutantCache, KeepsWhatAnEditCannotReach) {
  const std::string source = R"(module 0x42::m {
    const STEP: u64 = 2;
    fun helper(): u64 { STEP }
    fun f(x: u64): u64 { x + helper() }
    fun g(x: u64): u64 { x + 3 }
    #[test] fun tf() { assert!(f(2) >= 4); }
    #[test] fun tg() { assert!(g(2) == 5); }
})";
  const MovePackage work(source);
  const auto run = [&] { return work.mutate({"--operators", "binary_operator_replacement"}); };
  const Reply first = run();
  EXPECT_EQ(first.json.at("cached"), 0);
  EXPECT_EQ(run().json.at("cached"), 8);
  EXPECT_EQ(run().json.at("mutants"), first.json.at("mutants"));

  work.write("sources/m.move", "\n" + replaced(source, "f(2) >= 4", "f(3) == 5"));
  const Reply stricter = run();
  EXPECT_EQ(stricter.json.at("cached"), 4);
  EXPECT_EQ(mutant_at(first, 4, "*").at("status"), "survived");
  EXPECT_EQ(mutant_at(stricter, 5, "*").at("status"), "killed");

  work.write("sources/m.move", replaced(source, "{ STEP }", "{ STEP + 1 }"));
  EXPECT_EQ(run().json.at("cached"), 4);
  work.write("sources/m.move", replaced(source, "= 2", "= 4"));
  EXPECT_EQ(run().json.at("cached"), 0);
}

TEST(Audit, MutatesThePackagesThatItTests) {
  REQUIRE_TOOL("z3");
  const MovePackage work(vault);
  const Reply reply = work.run({"audit", "--json"});
  EXPECT_EQ(reply.status, 0);
  EXPECT_EQ(reply.json.at("jobs").at(1).at("mutants"),
            work.mutate({"--explain"}).json.at("mutants"));
  work.write("sources/m.move", replaced(vault, "== 7", "== 8"));
  EXPECT_THAT(work.run({"audit", "--json"}).finding("cannot-run").at("message"),
              HasSubstr("the baseline fails"));
}

}  // namespace
}  // namespace assay::test
