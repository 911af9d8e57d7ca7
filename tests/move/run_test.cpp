// Choosing tests, and what a run reports.
#include "move/support.h"

namespace assay::test {
namespace {

using ::testing::Each;
using ::testing::SizeIs;
using ::testing::StartsWith;

constexpr std::string_view partly_tested = R"(module 0x42::m {
    inline fun double(x: u64): u64 {
        x * 2
    }
    public fun grade(x: u64): u64 {
        if (x > 9) {
            return 1
        };
        double(x)
    }
    public fun unused(): u64 {
        3
    }
    #[test]
    fun small() { assert!(grade(2) == 4) }
})";

TEST(MoveRun, TheExamplePasses) {
  const Reply reply = run_tests(Workspace(), {source_root() / "examples/move"});
  EXPECT_THAT(results_of(reply), AllOf(SizeIs(7), Each(StartsWith("pass 0xa0c::house_tests::"))));
  EXPECT_EQ(reply.status, 0);
}

TEST(MoveRun, AFilterGoesByModuleAndName) {
  const Workspace work;
  write_package(work,
                "module 0x42::a { #[test] fun one() {} #[test] fun two() { abort 1 } }"
                "module 0x42::b { #[test] fun one() {} }");
  const Reply reply = run_tests(work, {"--filter", "one"});
  EXPECT_THAT(results_of(reply), ElementsAre("pass 0x42::a::one", "pass 0x42::b::one"));
  EXPECT_EQ(reply.status, 0);
  EXPECT_THAT(results_of(run_tests(work, {"-f", "a::t"})), ElementsAre("fail 0x42::a::two"));
  EXPECT_THAT(results_of(run_tests(work, {"-f", "0x42::b"})), ElementsAre("pass 0x42::b::one"));
  expect_refusal(run_tests(work, {"--filter", "three"}), {"no test's name holds `three`"});
}

TEST(MoveRun, NothingToRunIsNoPass) {
  const Workspace work;
  expect_refusal(run_tests(work), {"found no Move package"});
  write_package(work, "module 0x42::m { fun f() {} }");
  expect_refusal(run_tests(work), {"this package has no tests"});
}

TEST(MoveRun, AFailureHasATraceThroughInlineCalls) {
  const Workspace work;
  const Reply reply = run_tests(work, {move_case("failing"), "--filter", "overdraws"});
  const Json& finding = reply.finding("test-failed");
  std::vector<std::string> calls;
  for (const Json& call : finding.at("evidence")) {
    calls.push_back(fmt::format("{}:{} {}", call.value("file", ""), call.value("line", 0),
                                call.value("text", "")));
  }
  EXPECT_THAT(
      calls, ElementsAre("sources/bank.move:7 in 0x42::bank::require_funds: "
                         "assert!(amount <= balance, ELOW_BALANCE);",
                         "sources/bank.move:11 in 0x42::bank::pay: require_funds(balance, amount);",
                         "sources/tests.move:10 in 0x42::tests::overdraws: "
                         "fun overdraws() { bank::pay(1, 5); }"));
  EXPECT_EQ(finding.at("line"), 7);
  EXPECT_THAT(work.run({"test", move_case("failing"), "--filter", "overdraws"}).out,
              AllOf(HasSubstr("ELOW_BALANCE, code 2"), HasSubstr("bank.move:11"),
                    HasSubstr("0 passed, 1 failed, 0 not run")));
}

TEST(MoveRun, ADeepTraceIsCutInTheMiddle) {
  const Reply reply = run_tests(Workspace(), {move_case("limits"), "--filter", "recurses"});
  const Json& calls = reply.finding("test-failed").at("evidence");
  EXPECT_EQ(calls.size(), 21);
  EXPECT_EQ(calls.at(10).at("text"), "1004 more calls");
}

TEST(MoveRun, ATestAtTheTimeLimitIsNotRun) {
  const Reply reply = run_tests(Workspace(), {move_case("limits"), "--filter", "stands_for_gas",
                                              "--timeout", "0.1", "--max-steps", "999999999999"});
  EXPECT_THAT(reply.finding("test-not-run").value("message", ""), HasSubstr("time limit of 0.1 s"));
  EXPECT_EQ(reply.status, 1);
}

TEST(MoveRun, PrintedValuesGoWithTheirTest) {
  const Workspace work;
  const Reply reply = run_tests(work, {move_case("natives"), "--filter", "prints"});
  EXPECT_EQ(test_job(reply).at("tests").at(0).at("output"), R"([debug] -5
[debug] 0x6162
[debug] 0x42::values::Record<bool> {
  id: 258,
  name: "hi",
  items: [ true, false ]
}
)");
  EXPECT_THAT(work.run({"test", move_case("natives")}).out, HasSubstr("[debug] 0x6162"));
}

TEST(MoveRun, KeysComeFromTheSeed) {
  const Workspace work;
  const auto key = [&](const std::string& seed) {
    const Reply reply = run_tests(work, {move_case("natives"), "-f", "makes_keys", "--seed", seed});
    return test_job(reply).at("tests").at(0).at("output");
  };
  EXPECT_EQ(key("1"), key("1"));
  EXPECT_NE(key("1"), key("2"));
}

TEST(MoveRun, TheResultIsTheSameForAnyNumberOfJobs) {
  const Workspace work;
  for (const char* name : {"natives", "failing", "move_2_3", "limits"}) {
    const auto with = [&](const std::string& jobs) {
      const Reply reply = run_tests(work, {move_case(name), "--coverage", "-j", jobs, "--max-steps",
                                           "100000", "--memory", "1"});
      return test_job(reply);
    };
    EXPECT_EQ(with("1"), with("7")) << name;
  }
}

TEST(MoveRun, CoverageCountsTheLinesOutsideTests) {
  const Workspace work;
  write_package(work, partly_tested);
  const Reply reply = run_tests(work, {"--lcov", "lines.info"});
  EXPECT_EQ(test_job(reply).at("coverage"), Json::parse(R"([{"file": "sources/case.move",
      "covered": [2, 3, 5, 6, 9], "uncovered": [7, 11, 12]}])"));
  EXPECT_EQ(read_file(work.path() / "lines.info"),
            fmt::format("SF:{}\n"
                        "FN:2,0x42::m::double\nFNDA:1,0x42::m::double\n"
                        "FN:5,0x42::m::grade\nFNDA:1,0x42::m::grade\n"
                        "FN:11,0x42::m::unused\nFNDA:0,0x42::m::unused\nFNF:3\nFNH:2\n"
                        "DA:2,1\nDA:3,1\nDA:5,1\nDA:6,1\nDA:7,0\nDA:9,1\nDA:11,0\nDA:12,0\n"
                        "LF:8\nLH:5\nend_of_record\n",
                        (work.path() / "sources/case.move").string()));
  EXPECT_THAT(work.run({"test", "--coverage"}).out,
              AllOf(HasSubstr("62.5% of 8"), HasSubstr("not run: 7, 11-12")));
}

TEST(MoveRun, ThePackageIsFoundFromWithinAndLeftAsItWas) {
  const Workspace work;
  write_package(work, partly_tested);
  EXPECT_THAT(results_of(run_tests(work, {"sources/case.move"})),
              ElementsAre("pass 0x42::m::small"));
  EXPECT_EQ(work.shell("find . | sort").out, ".\n./Move.toml\n./sources\n./sources/case.move\n");
}

TEST(MoveRun, AnAuditGoesOnPastAFaultyPackage) {
  const Workspace work;
  for (const auto& [name, body] : {std::pair("broken", "1 +"), {"good", ""}, {"weak", "abort 1"}}) {
    work.write(fs::path(name) / "Move.toml", manifest(name));
    work.write(fs::path(name) / "sources/m.move",
               fmt::format("module 0x42::{} {{ #[test] fun t() {{ {} }} }}", name, body));
  }
  const Reply reply = work.run({"audit", "--json"});
  EXPECT_THAT(results_of(reply), ElementsAre("pass 0x42::good::t", "fail 0x42::weak::t"));
  EXPECT_EQ(reply.finding("compile-error").at("file"), "broken/sources/m.move");
  EXPECT_EQ(reply.finding("test-failed").at("file"), "weak/sources/m.move");
  EXPECT_EQ(reply.status, 1);
  expect_refusal(run_tests(work), {"broken/sources/m.move:1:"});
}

}  // namespace
}  // namespace assay::test
