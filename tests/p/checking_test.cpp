// What P programs mean, and how their schedules are searched.
#include "base/text.h"
#include "p/support.h"
#include "support/full_run.h"

namespace assay::test {
namespace {

using ::testing::Contains;

/// Two senders race, and the test fails if the second wins all of `rounds` rounds.
std::string race(int rounds) {
  return fmt::format(R"(event eHi: int;
machine Main {{
  var wins, heard: int;
  start state S {{
    entry {{ new Sender((goal = this, id = 1)); new Sender((goal = this, id = 2)); }}
    on eHi do (id: int) {{
      heard = heard + 1;
      if (id == 2 && heard == wins + 1) wins = heard;
      assert wins < {}, "<b>lost</b>";
    }}
    on halt goto Never;
  }}
  state Never {{}}
}}
machine Sender {{
  start state S {{
    entry (task: (goal: machine, id: int)) {{
      var i: int;
      while (i < 3) {{ send task.goal, eHi, task.id; i = i + 1; }}
    }}
  }}
}})",
                     rounds);
}

TEST(PSemantics, EachTestEndsAsItsNameSays) {
  const Workspace work;
  const Reply reply = work.run({"test", "--json", "-s", "200", p_case("semantics"), "-o", "out"});
  ASSERT_GT(reply.json.at("tests").size(), 25) << reply.err;
  for (const Json& test : reply.json.at("tests")) {
    const std::string name = test.at("name");
    EXPECT_EQ(test.at("result"), name.starts_with("ok") ? "pass" : "fail")
        << name << test.at("reason");
    if (name.starts_with("bug")) {
      const Reply again =
          work.run({"test", "--json", p_case("semantics"), "--replay", test.at("schedule_file")});
      EXPECT_EQ(first_test(again).at("reason"), test.at("reason"));
    }
  }
}

TEST(PSemantics, AgreeWithTheRealCheckerWhichReplaysOurSchedules) {
  REQUIRE_FULL_RUN();
  REQUIRE_TOOL("p");
  const Reply reply = Workspace().shell(fmt::format("{}/tests/corpora/p compare {}",
                                                    shell_quoted(source_root().native()),
                                                    shell_quoted(p_case("semantics").native())));
  EXPECT_EQ(reply.status, 0) << reply.out << reply.err;
}

TEST(PSemantics, RecordedProjectsAndTheExample) {
  for (const char* name : {"ticket_lock", "credit_flow"}) {
    const std::string table = read_file(p_case(name) / "tests.tsv");
    const std::vector<std::string_view> row = split(split_lines(table).at(1), "\t");
    const Json test = first_test(Workspace().run({"test", "--json", "-s", "300", p_case(name)}));
    EXPECT_EQ(test.at("name").get<std::string>(), row.at(0));
    EXPECT_EQ(test.at("result"), row.at(1) == "bug" ? "fail" : "pass");
  }
  const Reply example = Workspace().run({"test", "-s", "3000", source_root() / "examples/p/buggy"});
  EXPECT_THAT(example.out, HasSubstr("after 2 additions, the counter is 1"));
  EXPECT_THAT(example.out, HasSubstr("pass     tcFenceEverything"));
}

TEST(PSearch, EveryStrategyFindsARaceAndNoneInventsOne) {
  for (const char* strategy :
       {"mix", "random", "probabilistic:2", "pct", "fairpct:5", "pos", "exhaustive"}) {
    const std::vector<std::string> flags{"-s", "3000", "--strategy", strategy};
    EXPECT_EQ(first_test(Model(race(3)).test(flags)).at("result"), "fail") << strategy;
    EXPECT_EQ(Model(race(4)).test({"--strategy", strategy}).status, 0) << strategy;
  }
}

TEST(PSearch, TheSeedDecidesAndThreadsDoNot) {
  const Model work(main_that("assert choose(500) > 0;"));
  const auto found_at = [&](const char* seed, const char* jobs) {
    return first_test(work.test({"-s", "100000", "--seed", seed, "-j", jobs}))
        .at("schedules")
        .get<int>();
  };
  EXPECT_EQ(found_at("1", "1"), found_at("1", "7"));
  EXPECT_NE(found_at("1", "1"), found_at("2", "1"));
}

TEST(PSearch, ExhaustiveSaysWhetherItFinished) {
  const std::vector<std::string> flags{"-s", "0", "--strategy", "exhaustive", "--max-steps", "100"};
  const std::string_view counting = "var n: int; while ($) n = (n + 1) % {};";
  const Reply finite = Model(main_that(fmt::format(fmt::runtime(counting), 50))).test(flags);
  EXPECT_EQ(first_test(finite).at("complete"), true);
  EXPECT_THAT(first_test(finite).at("reason"), HasSubstr("finished"));
  const Reply endless = Model(main_that(fmt::format(fmt::runtime(counting), 5000))).test(flags);
  EXPECT_EQ(first_test(endless).at("complete"), false);
  EXPECT_EQ(endless.finding("search-incomplete").at("level"), "warning");
  EXPECT_EQ(Model(main_that("var n: int; while ($) n = n + 1; assert n != 70;")).test(flags).status,
            1);
}

TEST(PSearch, ExhaustiveDoesNotPassAMonitorThatStaysHot) {
  const Reply reply = Workspace().run(
      {"test", "--json", p_case("semantics"), "-tc", "bugHotTooLong", "--strategy", "exhaustive"});
  EXPECT_THAT(first_test(reply).at("reason"), HasSubstr("has been hot for more than"));
}

TEST(PSemantics, LargeCollectionsKeepTheirItemsAndTheirOrder) {
  const Model work(main_that(R"(var m: map[(int, string), int]; var s: set[int]; var i: int;
    while (i < 20000) { m[(i, "k")] = i; i = i + 1; }
    m -= (7, "k");
    m[(-1, "k")] = 5;
    for_each(m);
    i = 0;
    while (i < 1000) { s += (i); i = i + 1; }
    while (i > 0) { i = i - 2; s -= i; assert !(i in s) && (i + 1) in s; }
    s += (5000);
    assert s[0] == 5000 && keys(m)[7].0 == -1 && !((7, "k") in m);)",
                             "fun for_each(m: map[(int, string), int]) { var k: (int, string); "
                             "foreach (k in keys(m)) assert m[k] == k.0 || k.0 < 0; }"));
  EXPECT_EQ(first_test(work.test({"-s", "1"})).at("reason"), "no bug in 1 schedule");
}

TEST(PSearch, CountsWhatWasCutOffAndWhatWasNeverReached) {
  const Reply cut =
      Model("event e; machine Main { start state S { entry { send this, e; } on e goto S; } }")
          .test({"-s", "3", "--sch-random", "-ms", "10", "20"});
  EXPECT_EQ(first_test(cut).at("steps"), 60);
  EXPECT_THAT(cut.finding("cut-off").at("message"), HasSubstr("3 of 3 schedules"));
  const Reply reply = Model(race(4)).test();
  EXPECT_EQ(reply.finding("unreached-state").at("message"), "no schedule enters Main.Never");
  EXPECT_EQ(reply.finding("unreached-handler").at("line"), 11);
}

TEST(PSearch, WarnsOfAMonitorThatHandlesWhatItDoesNotObserve) {
  const Reply reply = Model(R"(event eOpen; event eShut;
machine Main { start state S { entry { announce eOpen; announce eShut; } } }
spec Door observes eOpen { start state S {
  on eOpen do {}
  on eShut do { assert false; } } }
test tc [main=Main]: assert Door in { Main };
)")
                          .test({"-s", "1", "--fail-on", "warning"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_EQ(reply.json.at("findings").size(), 1);
  EXPECT_EQ(reply.finding("unobserved-event").at("line"), 5);
}

TEST(PCounterexample, IsShortenedAndSavedAsPCheckerWritesIt) {
  const Model work(main_that("while (choose(40) > 0) {} assert false;"));
  const Reply reply = work.test({"-o", "out", "--sch-random"});
  EXPECT_EQ(read_file(work.path() / "out/DefaultImpl.schedule"),
            "--fair-scheduling\n--liveness-temperature-threshold:50000\n--test-method:"
            "DefaultImpl\n(0)\n(1)\n0");
  EXPECT_EQ(reply.finding("test-failed").at("line"), 2);

  work.write("saved", "\xEF\xBB\xBF(0)\r\n(1)\r\n\r\n3\r\n0\r\n");
  EXPECT_EQ(work.test({"-r", "saved"}).status, 1);
  work.write("saved", "(0)\n(1)\nTrue\n");
  EXPECT_THAT(work.test({"-r", "saved"}).err, HasSubstr("its step 3, `True`, cannot be taken"));
  work.write("saved", "(0)\nmaybe\n");
  EXPECT_THAT(work.test({"-r", "saved"}).err, HasSubstr("saved:2: expected"));
}

TEST(PCounterexample, IsAMessageSequenceAndADiagram) {
  const Model work(race(1));
  const Reply reply = work.test({"--html", "page.html"});
  std::vector<std::string> lines;
  for (const Json& line : reply.finding("test-failed").at("evidence")) {
    lines.push_back(
        fmt::format("{} {}", line.at("text").get<std::string>(), line.at("line").dump()));
  }
  EXPECT_THAT(lines, Contains("Sender(3) -> Main(1): eHi 2 19"));
  const std::string page = read_file(work.path() / "page.html");
  EXPECT_THAT(page, HasSubstr("<line class=\"arrow\""));
  EXPECT_THAT(page, HasSubstr("&lt;b&gt;lost"));
  EXPECT_THAT(page, Not(HasSubstr("<b>")));
}

TEST(PLimits, EachStopsTheRunAndShowsWhere) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {main_that("while (true) {}"), "never yields"},
      {main_that("f();", "fun f() { f(); }"), "calls nest past"},
      {main_that("var s: string; s = \"x\"; while (true) s = s + s;"), "limit of 8 MiB"},
      {main_that("var a, b: any; var i: int; while (i < 2000) { a = (a,); b = (b,); i = i + 1; } "
                 "assert a == b;"),
       "a value nests past"},
      {"event e;" + main_that("while (true) send this, e;"), "keeps filling the queue of Main(1)"}};
  for (const auto& [source, message] : cases) {
    const Reply reply = Model(source).test({"-s", "1", "--memory", "8"});
    EXPECT_EQ(first_test(reply).at("result"), "fail");
    EXPECT_THAT(first_test(reply).at("reason"), HasSubstr(message));
    EXPECT_EQ(reply.finding("test-failed").at("line"), message == "calls nest past" ? 1 : 2);
  }
  EXPECT_EQ(first_test(Model(cases[0].first).test({"--timeout", "0.01"})).at("result"), "not-run");
}

TEST(PForeign, IsNotRunUnlessItIsGivenABody) {
  const Model work("type Bag; fun size(bag: Bag): int;\n" +
                   main_that("var b: Bag; assert size(b) == 0;"));
  const Reply reply = work.test();
  EXPECT_EQ(reply.status, 1);
  EXPECT_EQ(first_test(reply).at("result"), "not-run");
  EXPECT_THAT(first_test(reply).at("reason"), HasSubstr("foreign function size"));
  work.write("bodies.p", "type Bag = set[int]; fun size(bag: Bag): int { return sizeof(bag); }");
  EXPECT_EQ(work.test({"--foreign", "bodies.p"}).status, 0);
}

TEST(PForeign, RunsInTheRealChecker) {
  REQUIRE_FULL_RUN();
  REQUIRE_TOOL("p");
  const Model work("fun seven(): int;\n" + main_that("assert seven() == 8, \"not eight\";"));
  work.write("seven.cs", R"(using PChecker.Runtime.StateMachines; using PChecker.Runtime.Values;
namespace PImplementation { public static partial class GlobalFunctions {
  public static PInt seven(StateMachine machine) { return 7; } } })");
  EXPECT_THAT(first_test(work.test({"--engine", "p"})).at("reason"), HasSubstr("not eight"));
}

}  // namespace
}  // namespace assay::test
