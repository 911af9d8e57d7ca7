// What a run leaves behind, and what may not change its result.
#include <fmt/format.h>

#include "support/each_sandbox.h"
#include "support/samples.h"

namespace assay::test {
namespace {

class AnyRun : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("z3");
    work.write("a.smt2", proved_smt);
    work.write("b.smt2", refuted_smt);
  }

  void expect_both_verdicts(const Reply& reply) const {
    EXPECT_EQ(reply.status, 1);
    EXPECT_EQ(reply.file("a.smt2").at("verdict"), "proved");
    EXPECT_EQ(reply.file("b.smt2").at("verdict"), "refuted");
  }

  Workspace work;
  const fs::path cache = work.outside() / "cache/assay/cache.sqlite";
};

TEST_F(AnyRun, TheCacheGoesByContent) {
  EXPECT_THAT(work.verify({"--no-cache"}).fresh_files(), ElementsAre("a.smt2", "b.smt2"));
  EXPECT_THAT(work.verify().fresh_files(), ElementsAre("a.smt2", "b.smt2"));
  EXPECT_THAT(work.verify().fresh_files(), IsEmpty());
  EXPECT_THAT(work.verify({"--no-cache"}).fresh_files(), ElementsAre("a.smt2", "b.smt2"));
  const auto written = fs::last_write_time(work.path() / "a.smt2");
  std::string edited(refuted_smt);
  edited.resize(proved_smt.size(), ' ');
  work.write("a.smt2", edited);
  fs::last_write_time(work.path() / "a.smt2", written);
  const Reply reply = work.verify();
  EXPECT_THAT(reply.fresh_files(), ElementsAre("a.smt2"));
  EXPECT_EQ(reply.file("a.smt2").at("verdict"), "refuted");
}

TEST_F(AnyRun, ADamagedCacheChangesNoVerdictAndMendsItself) {
  work.verify();
  const std::string whole = read_file(cache);
  constexpr std::size_t page = 4096;
  std::vector<std::string> damaged{"", "not a database", whole.substr(0, whole.size() / 2),
                                   whole.substr(0, page) + std::string(whole.size() - page, 'x')};
  // A verdict is one byte after its field's name, and zero is `proved`.
  std::string& forged = damaged.emplace_back(whole);
  for (auto at = forged.find("verdict"); at != std::string::npos;
       at = forged.find("verdict", ++at)) {
    forged[at + std::string_view("verdict").size()] = 0;
  }
  ASSERT_NE(forged, whole);
  std::string& renamed = damaged.emplace_back(whole);
  renamed.at(renamed.find("seal")) = 'z';
  for (const std::string& bytes : damaged) {
    write_file(cache, bytes);
    expect_both_verdicts(work.verify());
    expect_both_verdicts(work.verify());
    EXPECT_THAT(work.verify().fresh_files(), IsEmpty());
  }
}

TEST_F(AnyRun, ACacheThatCannotBeMadeIsANote) {
  work.set("XDG_CACHE_HOME", work.path() / "a.smt2");
  const Reply reply = work.verify();
  expect_both_verdicts(reply);
  EXPECT_EQ(reply.finding("no-cache").at("level"), "note");
}

TEST_F(AnyRun, RunsCanShareANewCache) {
  const Reply reply = work.shell(
      R"(for n in 1 2 3 4; do "$ASSAY" verify --json >../$n & done; wait; cat ../[1-4])");
  EXPECT_THAT(reply.out, Not(HasSubstr("no-cache")));
  EXPECT_EQ(std::ranges::count(reply.out, '\n'), 4);
  EXPECT_THAT(work.verify().fresh_files(), IsEmpty());
}

TEST_F(AnyRun, TheResultIsTheSameForAnyNumberOfJobs) {
  REQUIRE_TOOL("coqc");
  work.write("Base.v", "Lemma gap : False. Admitted.\nAxiom oracle : False.\n");
  work.write("Left.v", "Require Import Base.\nLemma one : False. exact gap. Qed.\n");
  work.write("Right.v", "Require Import Base.\nLemma two : False. exact oracle. Qed.\n");
  work.write("Broken.v", "Check absent.\n");
  work.write("Top.v", "Require Import Left Broken.\n");
  const auto with_jobs = [&](const char* jobs) {
    return work.run({"audit", "--json", "--no-cache", "-j", jobs});
  };
  const Reply alone = with_jobs("1");
  EXPECT_EQ(alone.claim("one").at("verdict"), "incomplete");
  EXPECT_EQ(with_jobs("2").out, alone.out);
  EXPECT_EQ(with_jobs("7").out, alone.out);
}

TEST_F(AnyRun, TheTreeIsUnchangedAndNoScratchIsLeft) {
  for (const char* tool : {"coqc", "lean", "agda", "eprover", "cadical", "metamath", "why3"}) {
    REQUIRE_TOOL(tool);
  }
  fs::copy(source_root() / "examples", work.path(), fs::copy_options::recursive);
  const std::string listing = R"(find . -printf '%p %s %m %T@ %C@\n' | sort)";
  const std::string before = work.shell(listing).out;
  // With no sandbox, nothing but assay's own care keeps a prover from writing there.
  const Reply reply = work.run({"audit", "--json", "--no-sandbox"});
  EXPECT_EQ(reply.file("coq/theories/Refinement.v").at("verdict"), "proved");
  EXPECT_EQ(work.shell(listing).out, before);
  EXPECT_TRUE(fs::is_empty(work.outside() / "tmp"));
}

class Interrupt : public EachSandbox {
 protected:
  /// Sends the signal once the loop runs. Prints the status, and any prover that outlives assay.
  Reply stop_with(std::string_view signal) const {
    work.write("A.v", "Check absent.\n");
    work.write("B.v", fmt::format("Redirect \"started\" Check 0.\n{}", looping_coq));
    return work.shell(fmt::format(R"sh(
      below() {{ for one in $(cat /proc/$1/task/*/children); do echo $one; below $one; done; }}
      "$ASSAY" verify -j1 --sandbox {} &
      until [[ $(find "$TMPDIR" -name started.out 2>&-) ]]; do kill -0 $! || exit; sleep 0.02; done
      provers=$(below $!)
      kill -{} $!; wait $!; echo "status $?${{provers:+ after provers ran}}"
      for one in $provers; do [[ -e /proc/$one/cwd ]] && echo "$one lives"; done)sh",
                                  name_of(GetParam()), signal));
  }

  Workspace work;
};

TEST_P(Interrupt, StopsProversKeepsResultsAndLeavesNoScratch) {
  REQUIRE_TOOL("coqc");
  const Reply reply = stop_with("INT");
  EXPECT_EQ(reply.out, "status 130 after provers ran\n");
  EXPECT_THAT(reply.err, HasSubstr("assay: interrupted\n"));
  EXPECT_TRUE(fs::is_empty(work.outside() / "tmp"));
  work.write("B.v", proved_coq);
  EXPECT_THAT(work.verify().fresh_files(), ElementsAre("B.v"));
}

TEST_P(Interrupt, TheNextRunClearsUpAfterAKill) {
  REQUIRE_TOOL("coqc");
  EXPECT_THAT(stop_with("KILL").out, HasSubstr("status 137"));
  EXPECT_FALSE(fs::is_empty(work.outside() / "tmp"));
  work.write("B.v", proved_coq);
  EXPECT_EQ(work.verify({"B.v"}).verdict(), "proved");
  EXPECT_TRUE(fs::is_empty(work.outside() / "tmp"));
}

INSTANTIATE_TEST_SUITE_P(In, Interrupt, EachSandbox::kinds(), EachSandbox::name);

}  // namespace
}  // namespace assay::test
