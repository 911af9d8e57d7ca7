// Invariants from traces, and their ranking by mutants.
#include "base/text.h"
#include "mine/support.h"

namespace assay::test {
namespace {

using ::testing::Contains;

constexpr std::string_view voting = R"(enum tChoice { YES, NO }
event eSize: int;
event eAsk: (leader: machine, round: int);
event eVote: (voter: machine, round: int, choice: tChoice);
event eDecide: (round: int, choice: tChoice);
event eRoll: set[machine];
machine Voter {
  start state S {
    on eAsk do (ask: (leader: machine, round: int)) {
      if (choose(4) == 0) send ask.leader, eVote, (voter = this, round = ask.round, choice = NO);
      else send ask.leader, eVote, (voter = this, round = ask.round, choice = YES);
    }
  }
}
machine Main {
  var voters: set[machine];
  var round, yes: int;
  start state S {
    entry {
      var n: int;
      n = 2 + choose(2);
      announce eSize, n;
      while (sizeof(voters) < n) voters += (new Voter());
      announce eRoll, voters;
      ask();
    }
    on eVote do (vote: (voter: machine, round: int, choice: tChoice)) {
      if (vote.round != round) return;
      yes = yes + 1;
      if (vote.choice == NO || yes == sizeof(voters)) {
        announce eDecide, (round = round, choice = vote.choice);
        if (round < 3) ask();
        else round = 9;
      }
    }
  }
  fun ask() {
    var voter: machine;
    round = round + 1;
    yes = 0;
    foreach (voter in voters) send voter, eAsk, (leader = this, round = round);
  }
})";

std::vector<std::string> formulas_of(const Reply& reply) {
  std::vector<std::string> formulas;
  for (const Json& one : reply.json.at("candidates")) {
    formulas.push_back(one.at("formula"));
  }
  return formulas;
}

TEST(MineLearning, FindsEachKindOfInvariant) {
  REQUIRE_TOOL("z3");
  const Mine work;
  work.write("m.p", voting);
  const Reply reply = work.mine({"--top", "0", "--no-rank"}, "m.p");
  ASSERT_EQ(reply.status, 0) << reply.err;
  const std::vector<std::string> formulas = formulas_of(reply);
  const char* quorum =
      "forall e: eDecide where e.choice == YES :: latest b: eSize :: count(distinct a.voter of "
      "earlier a: eVote where a.choice == YES && a.round == e.round) >= b";
  for (const char* wanted :
       {quorum,
        "forall e: eVote :: no earlier a: eVote where a.voter == e.voter && a.round == e.round",
        "forall e: eVote :: exists earlier a: eRoll, y in a where y == e.voter",
        "forall e: eAsk :: exists later a: eDecide where a.round == e.round",
        "forall e: eDecide :: latest a: eDecide :: e.round == a.round + 1"}) {
    EXPECT_THAT(formulas, Contains(wanted));
  }
  // The first is false, and the second is implied.
  EXPECT_THAT(formulas, Not(Contains("forall e: eVote :: latest a: eVote :: e.round >= a.round")));
  EXPECT_THAT(formulas, Not(Contains("forall e: eDecide :: no earlier a: eDecide where a.round == "
                                     "e.round && a.choice == e.choice")));
  EXPECT_THAT(formulas, Not(Contains("forall e: eVote :: exists earlier a: eAsk")));
}

TEST(MineLearning, RanksByKillsAndEmitsASetThatKillsAsMuch) {
  const Mine work;
  const Reply reply = work.mine({"--emit", "out.p", "--top", "8"});
  ASSERT_EQ(reply.status, 0) << reply.err;
  const Json& shown = reply.json.at("candidates");
  ASSERT_EQ(shown.size(), 8);
  for (std::size_t at = 1; at < shown.size(); ++at) {
    EXPECT_EQ(shown[at].at("rank"), at + 1);
    EXPECT_GE(shown[at - 1].at("new_kills"), shown[at].at("new_kills"));
  }
  const auto killed_by = [](const Reply& run) {
    return std::ranges::count_if(run.json.at("mutants"), [](const Json& one) {
      return std::ranges::any_of(one.at("killers"), [](const Json& name) {
        return name != "OneHolder" && name != "tcThreeWorkers";
      });
    });
  };
  const Reply again = work.mine({"--candidates", "out.p"});
  EXPECT_EQ(again.status, 0) << again.out;
  EXPECT_LT(again.json.at("candidates").size(), 8);
  EXPECT_GT(killed_by(reply), 20);
  EXPECT_EQ(killed_by(again), killed_by(reply));
  EXPECT_EQ(work.mine({"--top", "8", "-j", "1", "--no-cache"}).out, reply.out);
}

TEST(MineLearning, PointsOutANearInvariant) {
  const Mine work;
  work.write("m.p", "event eAsk: (id: int); event eTell: (id: int);\n" +
                        main_that("var id: int; id = choose(5); announce eAsk, (id = id,); if "
                                  "(choose(400) != 0) announce eTell, (id = id,);"));
  const Reply reply = work.mine({"-s", "3000", "--no-rank"}, "m.p");
  EXPECT_THAT(reply.finding("near-invariant").at("message"),
              HasSubstr("Every eAsk is eventually followed by some eTell"));
  EXPECT_THAT(formulas_of(reply), Not(Contains(HasSubstr("exists later"))));
}

TEST(MineLearning, WritesOverNothingOfTheUsers) {
  const Mine work;
  work.write("mine.p", "// my own");
  EXPECT_THAT(work.mine({"--emit", "mine.p"}).err, HasSubstr("will not write over"));
  EXPECT_EQ(read_file(work.path() / "mine.p"), "// my own");
}

TEST(MineLearning, AFailingSystemGivesNoInvariants) {
  const Reply reply = Mine().mine({}, p_case("credit_flow"));
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(reply.json.at("candidates"), IsEmpty());
  EXPECT_THAT(reply.finding("test-failed").at("message"), HasSubstr("no room"));
}

TEST(PMutation, ScoresAModelByItsOwnChecks) {
  const Workspace work;
  const std::vector<std::string> command{"mutate", "--json", "-s", "30", p_case("ticket_lock")};
  const Reply reply = work.run(command);
  std::map<std::string, std::string> fates;
  for (const Json& one : reply.json.at("mutants")) {
    EXPECT_EQ(one.at("file"), "PSrc/TicketLock.p");
    fates[fmt::format("{} {}", one.at("line").get<int>(),
                      one.at("replacement").get<std::string>())] =
        one.at("status").get<std::string>() + ' ' + one.at("killed_by").get<std::string>();
  }
  EXPECT_EQ(fates["27 true"], "killed OneHolder");
  EXPECT_EQ(fates["26 this"], "killed tcThreeWorkers");
  EXPECT_EQ(fates["70 "], "survived ");

  std::vector<std::string> exhaustive = command;
  exhaustive.emplace_back("--exhaustive");
  EXPECT_EQ(work.run(exhaustive).json.at("mutants"), reply.json.at("mutants"));
  EXPECT_GT(work.run(command).json.at("cached"), 0);
  const Reply failing = work.run({"mutate", "-s", "30", p_case("credit_flow")});
  EXPECT_EQ(failing.status, 2);
  EXPECT_THAT(failing.err, HasSubstr("the baseline fails"));
}

TEST(PMutation, SaysWhenTimeCutsTheBaselineShort) {
  const Workspace work;
  work.write("m.p",
             "machine Main { start state S { entry { var n: int; n = 1; assert n == 1; } } }");
  EXPECT_EQ(work.run({"mutate", "--json", "-s", "2000000000", "--timeout", "1", "m.p"})
                .finding("time-limit")
                .at("level"),
            "warning");
  EXPECT_THAT(work.run({"mutate", "--json", "-s", "5", "m.p"}).out, Not(HasSubstr("time-limit")));
}

TEST(PMutation, AnAuditGivesTheScoreAndTheVacuousMonitors) {
  const Workspace work;
  work.write("m.pproj", "<Project><InputFiles><PFile>m.p</PFile></InputFiles></Project>");
  work.write("m.p", R"(event eOn: int; event eOff;
machine Main {
  start state S { entry { send this, eOn, 1; } on eOn do {} on eOff do { send this, eOn, 2; } }
}
spec Sound observes eOn { start state S { on eOn do (n: int) { assert n == 1; } } }
spec Idle observes eOn { start state S { on eOn do (n: int) { if (n > 5) assert n == 6; } } }
spec Unused observes eOn { start state S { on eOn do (n: int) { assert n == 1; } } }
test tc [main = Main]: assert Sound, Idle in { Main };)");
  const Json jobs = work.run({"audit", "--json", "-s", "20"}).json.at("jobs");
  ASSERT_EQ(jobs.size(), 3);
  EXPECT_EQ(jobs[2].at("killed"), 2);
  EXPECT_EQ(jobs[2].at("uncovered"), 3);
  EXPECT_EQ(jobs[2].at("scores").at(0).at("path"), "m.pproj");
  ASSERT_EQ(jobs[1].at("findings").size(), 2);
  EXPECT_EQ(jobs[1].at("findings")[0].at("message"),
            "Idle is vacuous: `assert n == 6` is never reached");
  EXPECT_EQ(jobs[1].at("findings")[1].at("message"), "Unused is vacuous: no test asserts it");
}

}  // namespace
}  // namespace assay::test
