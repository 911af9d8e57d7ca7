// The verdicts of candidates that are given.
#include <boost/algorithm/string/replace.hpp>

#include "base/text.h"
#include "mine/support.h"
#include "support/full_run.h"

namespace assay::test {
namespace {

using ::testing::Contains;

fs::path mine_case(std::string_view name) { return source_root() / "tests/cases/mine" / name; }

TEST(MineChecking, RecordedCandidatesGetTheirVerdicts) {
  for (const char* name : {"ticket_lock", "credit_flow"}) {
    const Reply reply =
        Mine().mine({"--candidates", mine_case(name) / "candidates.p"}, p_case(name));
    const std::string table = read_file(mine_case(name) / "verdicts.tsv");
    const std::vector<std::string_view> rows = split_lines(table);
    EXPECT_EQ(reply.status, 1);
    ASSERT_EQ(reply.json.at("candidates").size(), rows.size() - 1);
    for (const std::string_view row : std::span(rows).subspan(1)) {
      const std::vector<std::string_view> cells = split(row, "\t");
      EXPECT_THAT(split(cells[1], "|"), Contains(verdict_of(reply, cells[0]))) << cells[0];
    }
  }
}

TEST(MineChecking, AFailureOfTheSystemIsReportedOnce) {
  const Reply reply = Mine().mine({"--candidates", mine_case("credit_flow") / "candidates.p"},
                                  p_case("credit_flow"));
  EXPECT_EQ(std::ranges::count_if(reply.json.at("findings"),
                                  [](const Json& one) { return one.at("rule") == "test-failed"; }),
            1);
  EXPECT_THAT(reply.finding("test-failed").at("message"), HasSubstr("no room in the tray"));
}

TEST(MineChecking, VerdictsAreTheSameAloneInABatchAndOnAnyThreads) {
  const Mine work;
  const std::vector<std::pair<std::string, std::string>> bodies{
      {"Edits", "g.ticket = -1; assert g.ticket < 0;"},
      {"Sees", "assert g.ticket >= 0;"},
      {"Crashes", "var q: seq[int]; assert q[3] == 0;"},
      {"Hoards", "var q: seq[int]; while (true) { q += (sizeof(q), 1); } assert g.who > 9;"},
      {"Broken", "assert g.ticket >= ;"},
      {"Late", "assert g.ticket < 5 || g.who != 0;"}};
  std::string all;
  for (const auto& [name, body] : bodies) {
    all += on_grant(name, body);
  }
  const Reply batch = work.check(all, {"--memory", "1", "-j", "3"});
  std::vector<std::string> verdicts;
  for (const auto& [name, body] : bodies) {
    const Reply alone = work.check(on_grant(name, body), {"--memory", "1", "-j", "1"});
    verdicts.push_back(verdict_of(batch, name));
    for (const char* field : {"verdict", "reason", "schedules"}) {
      EXPECT_EQ(candidate(alone, name).at(field), candidate(batch, name).at(field)) << name;
    }
  }
  EXPECT_THAT(verdicts, ElementsAre("holds", "holds", "fails", "inconclusive", "invalid", "fails"));
}

TEST(MineChecking, VacuityNamesWhatWasNeverReached) {
  const Reply reply = Mine().check(
      on_grant("Implies", "assert !(g.ticket > 99) || g.who == 7;") +
      on_grant("NotBoth", "assert !(g.ticket > 99 && g.who == 7);") +
      on_grant("Partly", "assert g.who >= 0; if (g.who > 9) assert g.ticket == 1;") +
      on_grant("Trivial", "assert true;") +
      on_grant("Listed", "assert g.who == 0 || g.who == 1 || g.who == 2 || g.who == 3;") +
      on_grant("Forbids", "if (g.who > 9) { assert false; }") +
      "spec Never observes eCancel { start state S { on eCancel do { assert false; } } }\n"
      "spec Cool observes eCancel { start state S { on eCancel goto H; } hot state H {} }\n");
  for (const auto& [name, words] :
       std::map<std::string, std::string>{{"Implies", "`!(g.ticket > 99)` is always true"},
                                          {"NotBoth", "`g.ticket > 99` is never true"},
                                          {"Partly", "`assert g.ticket == 1` is never reached"},
                                          {"Trivial", "asserts nothing"},
                                          {"Cool", "H is never entered"}}) {
    EXPECT_EQ(verdict_of(reply, name), "vacuous") << name;
    EXPECT_THAT(candidate(reply, name).at("reason"), HasSubstr(words));
  }
  for (const char* name : {"Listed", "Forbids", "Never"}) {
    EXPECT_EQ(verdict_of(reply, name), "holds") << name;
  }
}

TEST(MineChecking, FixUpsWorkInEveryKindOfBodyAndSpareStrings) {
  const Reply reply = Mine().check(R"(Here's a "monitor" with helpers:
```p
type tPair = (a: int, b: int);
fun isNew(n: int, among: set[int]): bool { var yes: bool = n + 0 !in among; return yes; }
spec Mended observes eGrant, eRelease {
  var count: int = 0;
  var seen: set[int];
  start state S {
    entry { count = 0; var pair: tPair = (a = 1, b = 2); }
    on eGrant, eRelease do (g: (who: int, ticket: int)) {
      count = count + 1;
      var n: int;
      for (n in seen) { var sum: int; sum = sum + 1; assert sum &lt;= 1 &amp;&amp; n &gt;= 0, "&lt; for (a in b) !in"; }
      assert isNew(count, seen);
      seen += (count);
    }
  }
}
```
That's all.)");
  EXPECT_EQ(verdict_of(reply, "Mended"), "holds") << candidate(reply, "Mended").at("reason");
  EXPECT_THAT(candidate(reply, "Mended").at("monitor"), HasSubstr("\"&lt; for (a in b) !in\""));
}

TEST(MineChecking, ErrorsPointIntoTheFileHoweverItWasSaved) {
  std::string text = "\xEF\xBB\xBF" + on_grant("OneHolder", "assert g.who < 3;") +
                     "spec Cut observes eGrant { start state S {\n" +
                     on_grant("Early", "} } } state T { entry { assert false; ") +
                     on_grant("Typo", "assert g.whom < 3;");
  boost::replace_all(text, "\n", "\r\n");
  const Reply reply = Mine().check(text);
  EXPECT_EQ(verdict_of(reply, "OneHolder"), "holds");
  EXPECT_EQ(verdict_of(reply, "Cut"), "invalid");
  EXPECT_EQ(verdict_of(reply, "Early"), "invalid");
  EXPECT_EQ(reply.json.at("findings").back().at("line"), 17);
  EXPECT_THAT(reply.json.at("findings").back().at("file"), HasSubstr("c.p"));
}

TEST(MineChecking, ReadsTheToolkitsJsonAndFlags) {
  const Mine work;
  const Json list{
      {{"name", "A"},
       {"intent", "Two workers at most"},
       {"specCode", on_grant("A", "assert g.who < 2;") + on_grant("A_canary", "assert false;")}},
      {{"name", "B"}, {"spec_code", on_grant("B", "assert g.who < 3;")}},
      {{"name", "C"}, {"specCode", nullptr}}};
  work.write("c.json", Json{{"result", {{"bench", {{"dir", "x"}, {"candidates", list}}}}}}.dump());
  const Reply reply = work.run({"mine", "--json", "--project", p_case("ticket_lock"),
                                "--candidates", "c.json", "--iters", "50", "--main", "ThreeWorkers",
                                "--assert-in", "union Locking, { ThreeWorkers }"});
  ASSERT_EQ(reply.json.at("candidates").size(), 3) << reply.err;
  EXPECT_EQ(verdict_of(reply, "A"), "fails");
  EXPECT_EQ(candidate(reply, "A").at("words"), "Two workers at most");
  EXPECT_THAT(candidate(reply, "A").at("trace").back().at("text"), HasSubstr("eGrant <who:2"));
  EXPECT_EQ(candidate(reply, "B").at("schedules"), 50);
  EXPECT_EQ(verdict_of(reply, "C"), "invalid");
}

TEST(MineChecking, NoCandidateIsLostOrChangedInMeaning) {
  const Reply reply = Mine().check(
      "See PSrc/*.p, or https://example.com " +
      on_grant("AfterProse", "assert g.who == 0; /* why */") +
      "spec Heading observe eGrant {}\nfun ok(): bool { return true; }\nfun ok(): bool { return "
      "false; }\n" +
      on_grant("Ambiguous", "assert ok();") +
      on_grant(
          "Hides",
          "assert sizeof(seen) < 3; if (g.who > 9) { var seen: set[int]; } seen += (g.ticket);") +
      on_grant("Both", "if (g.who == 99 && g.ticket == 1) { assert false; }") +
      "spec Doomed observes eGrant { start state S { on eGrant do (g: tTicket) { if (g.who == 99) "
      "{ if (g.ticket == 1) goto Bad; } } } state Bad { entry { assert false; } } }");
  std::vector<std::string> verdicts;
  for (const Json& one : reply.json.at("candidates")) {
    verdicts.push_back(one.at("verdict"));
  }
  EXPECT_THAT(verdicts,
              ElementsAre("fails", "invalid", "invalid", "invalid", "vacuous", "vacuous"));
}

TEST(MineChecking, AHeadingWithNoBodyInsideBracketsIsInvalid) {
  const Reply reply =
      Mine().check("(as in spec Bare observes eGrant)\n" + on_grant("Next", "assert g.who == 0;"));
  EXPECT_EQ(verdict_of(reply, "Bare"), "invalid");
  EXPECT_EQ(verdict_of(reply, "Next"), "fails");
}

TEST(MineChecking, CandidatesMayDeclareTheSameNames) {
  const std::string body = "var e: tOwn; assert e == Idle;";
  const Json list{{{"specCode", "enum tOwn { Idle, Busy }\n" + on_grant("A", body)}},
                  {{"specCode", "enum tOwn { Done, Idle }\n" + on_grant("B", body)}},
                  {{"specCode", on_grant("tOwn", "assert g.who < 3;")}}};
  const Reply reply =
      Mine().check("Here are [3] ideas:\n" + list.dump(1) + "\nNote that m[k] is a map.");
  EXPECT_EQ(verdict_of(reply, "A"), "holds");
  EXPECT_EQ(verdict_of(reply, "B"), "fails");
  EXPECT_EQ(verdict_of(reply, "tOwn"), "holds");
}

TEST(MineChecking, ACandidateCannotBorrowTheTypeOfAnother) {
  const std::string body = "var e: tOwn; assert e == Idle;";
  const Json list{{{"specCode", "enum tOwn { Idle, Busy }\n" + on_grant("Declares", body)}},
                  {{"specCode", on_grant("Borrows", body)}}};
  const Reply reply = Mine().check(list.dump());
  EXPECT_EQ(verdict_of(reply, "Declares"), "holds");
  EXPECT_EQ(verdict_of(reply, "Borrows"), "invalid");
}

TEST(MineChecking, NothingHoldsWithoutEvidence) {
  const Mine work;
  EXPECT_EQ(work.check("").status, 2);
  EXPECT_THAT(work.check("no monitors here").err, HasSubstr("holds no candidate"));
  EXPECT_THAT(work.check(on_grant("A", "assert g.who < 3;"), {"--filter", "absent"}).err,
              HasSubstr("no test"));
  const Reply cut = work.check(
      "spec Live observes eAcquire { start state S { on eAcquire goto H; } hot state H { ignore "
      "eAcquire; } }",
      {"--max-steps", "30", "--strategy", "pct"});
  EXPECT_EQ(verdict_of(cut, "Live"), "inconclusive");
  EXPECT_EQ(cut.status, 1);
}

TEST(MineChecking, TheRealCheckerJudgesProjectsWithForeignCode) {
  REQUIRE_FULL_RUN();
  REQUIRE_TOOL("p");
  const Mine work;
  work.write("model/m.p", "type tTicket = (who: int); event eGrant: tTicket; fun seven(): int;\n" +
                              main_that("announce eGrant, (who = seven(),);") +
                              "test tc [main = Main]: { Main };");
  work.write("model/seven.cs",
             R"(using PChecker.Runtime.StateMachines; using PChecker.Runtime.Values;
namespace PImplementation { public static partial class GlobalFunctions {
  public static PInt seven(StateMachine machine) { return 7; } } })");
  work.write(
      "c.p",
      on_grant("Seven", "assert g.who == 7;") + on_grant("Eight", "assert g.who == 8;") +
          on_grant("Idle", "assert g.who == 7 || g.who > 99;") +
          "spec Owed observes eGrant { start state S { on eGrant goto H; } hot state H {} }");
  EXPECT_EQ(verdict_of(work.mine({"--candidates", "c.p"}, "model"), "Seven"), "inconclusive");
  const Reply reply = work.mine({"--candidates", "c.p", "--engine", "p", "-s", "3"}, "model");
  EXPECT_EQ(verdict_of(reply, "Seven"), "holds");
  EXPECT_EQ(verdict_of(reply, "Eight"), "fails");
  EXPECT_EQ(verdict_of(reply, "Idle"), "vacuous");
  EXPECT_EQ(verdict_of(reply, "Owed"), "fails");
}

}  // namespace
}  // namespace assay::test
