#include "verify/history.h"

#include "support/assay.h"

namespace assay::test {
namespace {

store::Sample sample(const char* prover, const char* outcome, double seconds, int memory,
                     int trust = 2) {
  return {"smt", prover, prover, outcome, trust, seconds, memory};
}

TEST(History, CountsFreshRunsOfEachSolver) {
  REQUIRE_TOOL("z3");
  REQUIRE_TOOL("cvc5");
  Workspace workspace;
  workspace.keep_only_tools({"z3", "cvc5", "bwrap"});
  EXPECT_THAT(workspace.run({"report", "--provers"}).out, HasSubstr("no history yet"));
  workspace.write("a.smt2", "(set-logic ALL)(assert (not true))(check-sat)");
  workspace.write("b.smt2", "(set-logic ALL)(assert (not false))(check-sat)");
  workspace.verify();
  workspace.verify();
  workspace.verify({"--cross-check", "a.smt2"});
  const Reply reply = workspace.run({"report", "--provers", "--json"});
  std::map<std::string, std::pair<int, int>> runs_and_proofs;
  for (const Json& row : reply.json.at("provers")) {
    runs_and_proofs[row.at("name")] = {row.at("runs"), row.at("proved")};
    EXPECT_GT(row.at("median_seconds"), 0);
  }
  EXPECT_EQ(runs_and_proofs, (decltype(runs_and_proofs){{"cvc5", {1, 1}}, {"z3", {3, 2}}}));
  EXPECT_THAT(workspace.run({"report", "--provers"}).out, HasSubstr("Pareto"));
}

TEST(History, NamesEachOfWhy3sSolversOnce) {
  REQUIRE_TOOL("why3");
  REQUIRE_TOOL("z3");
  const Workspace workspace;
  workspace.write("a.mlw", "module M use int.Int goal g: forall x: int. x < x + 1 end\n");
  workspace.verify();
  workspace.verify({"--cross-check"});
  const Reply reply = workspace.run({"report", "--provers", "--json"});
  std::vector<int> runs;
  for (const Json& row : reply.json.at("provers")) {
    if (row.at("version").get<std::string>().find("z3") != std::string::npos) {
      runs.push_back(row.at("runs"));
    }
  }
  EXPECT_THAT(runs, ElementsAre(2));
}

TEST(History, RanksSuggestsAndFindsTheParetoFront) {
  const std::vector samples{
      sample("flaky", "limit", 300, 1, 1), sample("flaky", "proved", 9, 1),
      sample("lost", "unknown", 0, 0, 1),  sample("quick", "proved", 1, 50),
      sample("quick", "refuted", 1, 50),   sample("quick", "proved", 2.1, 50),
      sample("slow", "proved", 5, 60),     sample("sure", "proved", 7, 70, 3)};
  const std::vector<verify::ProverRecord> records = verify::summarise(samples);
  std::vector<std::string> order;
  order.reserve(records.size());
  for (const verify::ProverRecord& record : records) {
    order.push_back(record.prover + (record.on_pareto_front ? "*" : ""));
  }
  EXPECT_THAT(order, ElementsAre("quick*", "slow", "sure*", "flaky*", "lost"));
  EXPECT_EQ(records[0].suggested_timeout, 7);
  EXPECT_EQ(records[1].suggested_timeout, std::nullopt);
  EXPECT_EQ(records[3].success_rate(), 0.5);
}

TEST(History, KeepsOnlyTheLatest) {
  const process::Scratch folder;
  store::Store store(folder.path());
  std::vector<store::Sample> samples{sample("other", "proved", 0, 0)};
  for (int run = 0; run < store::most_samples + 5; ++run) {
    samples.push_back(sample("z3", "proved", run, 0));
  }
  store.record(samples);
  const std::vector<store::Sample> kept = store.history("smt");
  ASSERT_EQ(kept.size(), store::most_samples + 1);
  EXPECT_EQ(kept[1].seconds, 5);
  EXPECT_THAT(store.history("coq"), IsEmpty());
}

TEST(History, ChangesNoResult) {
  REQUIRE_TOOL("z3");
  REQUIRE_TOOL("cvc5");
  const Workspace workspace;
  workspace.write("a.smt2", "(set-logic ALL)(assert (not true))(check-sat)");
  const Json before = workspace.verify({"--cross-check", "--no-cache"}).json;
  store::Store(workspace.outside() / "cache/assay")
      .record(std::vector(20, sample("z3", "limit", 300, 0)));
  EXPECT_EQ(workspace.verify({"--cross-check", "--no-cache"}).json, before);
}

}  // namespace
}  // namespace assay::test
