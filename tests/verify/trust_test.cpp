// Cross-checks, models and the five levels of trust.
#include "support/stand_ins.h"

namespace assay::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::StartsWith;

constexpr std::string_view true_goal =
    "(set-logic ALL)(declare-const x Int)(assert (> x 0))(assert (not (> (+ x x) x)))(check-sat)";
constexpr std::string_view has_model =
    "(set-logic ALL)(declare-const x Int)(assert (= x 77))(check-sat)";
constexpr std::string_view true_conjecture = "fof(a, axiom, p). fof(g, conjecture, p | q).";
constexpr std::string_view no_seat = "p cnf 2 4\n1 2 0\n-1 2 0\n1 -2 0\n-1 -2 0\n";
constexpr std::string_view database = "$c |- T $. ax $a |- T $. th $p |- T $= ax $.\n";

class Trust : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("z3");
    REQUIRE_TOOL("cvc5");
  }

  Reply verify(const std::string& file, std::string_view text,
               std::vector<std::string> flags = {}) {
    workspace.write(file, text);
    flags.push_back(file);
    return workspace.verify(std::move(flags));
  }

  static std::vector<std::string> confirmations(const Reply& reply) {
    return reply.json.at("results").at(0).at("confirmed_by");
  }

  static void expect_disagreement(const Reply& reply, const char* one, const char* other) {
    EXPECT_EQ(reply.verdict(), "unknown");
    EXPECT_EQ(reply.status, 1);
    EXPECT_EQ(reply.json.at("trust"), 1);
    EXPECT_THAT(text_of(reply.finding("disagreement")), AllOf(HasSubstr(one), HasSubstr(other)));
    EXPECT_THAT(confirmations(reply), IsEmpty());
  }

  Workspace workspace;
};

TEST_F(Trust, EachLevelIsReached) {
  REQUIRE_TOOL("coqc");
  REQUIRE_TOOL("metamath");
  EXPECT_EQ(verify("a.smt2", has_model).json.at("trust"), 1);
  EXPECT_EQ(verify("b.smt2", true_goal).json.at("trust"), 2);
  EXPECT_EQ(verify("b.smt2", true_goal, {"--cross-check"}).json.at("trust"), 3);
  EXPECT_EQ(verify("c.v", "Theorem t : True. Proof. exact I. Qed.").json.at("trust"), 4);
  EXPECT_EQ(verify("d.mm", database, {"--cross-check"}).json.at("trust"), 5);
}

TEST_F(Trust, LowTrustNamesTheNextStep) {
  const auto step = [&](std::vector<std::string> flags) {
    return text_of(verify("a.smt2", true_goal, std::move(flags)).finding("low-trust"), "next_step");
  };
  EXPECT_THAT(step({"--min-trust", "3"}), HasSubstr("run again with --cross-check"));
  EXPECT_THAT(step({"--min-trust", "5"}), HasSubstr("more than trust 3"));
  EXPECT_EQ(verify("a.smt2", true_goal, {"--min-trust", "3", "--cross-check"}).status, 0);
}

TEST_F(Trust, ConfirmationsAreShownAndCached) {
  const Reply fresh = verify("a.smt2", true_goal, {"--cross-check"});
  EXPECT_THAT(confirmations(fresh), Contains(StartsWith("cvc5 ")));
  const Reply again = workspace.verify({"--cross-check"});
  EXPECT_THAT(again.fresh_files(), IsEmpty());
  EXPECT_EQ(confirmations(again), confirmations(fresh));
  EXPECT_THAT(workspace.run({"audit", "--cross-check"}).out, HasSubstr("proved, trust 3"));
  EXPECT_THAT(workspace.run({"verify", "--cross-check"}).out, HasSubstr("confirmed by cvc5"));
  EXPECT_EQ(workspace.verify().json.at("trust"), 2);
}

TEST_F(Trust, OneSolverOrItsKinConfirmNothing) {
  REQUIRE_TOOL("cvc4");
  workspace.keep_only_tools({"cvc5", "bwrap"});
  const Reply alone = verify("a.smt2", true_goal, {"--cross-check"});
  EXPECT_EQ(alone.json.at("trust"), 2);
  EXPECT_THAT(text_of(alone.finding("not-confirmed")), HasSubstr("only solver"));
  EXPECT_THAT(text_of(alone.finding("not-confirmed"), "next_step"), HasSubstr("z3"));
  fs::create_symlink("/usr/bin/cvc4", workspace.outside() / "bin/cvc4");
  const Reply with_kin = workspace.verify({"--cross-check"});
  EXPECT_EQ(with_kin.json.at("trust"), 2);
  EXPECT_THAT(text_of(with_kin.finding("not-confirmed")), HasSubstr("share their code"));
}

TEST_F(Trust, SolverThatCannotReadTheFileIsNoDissenter) {
  const Reply reply = verify(
      "a.smt2", "(declare-const x Int)(assert (not (implies (> x 1) (>= (rem x 2) 0))))(check-sat)",
      {"--cross-check"});
  EXPECT_EQ(reply.verdict(), "proved");
  EXPECT_EQ(reply.json.at("trust"), 2);
  EXPECT_THAT(text_of(reply.finding("not-confirmed")), HasSubstr("cvc5"));
}

TEST_F(Trust, AnotherSolverAnswersWhenTheFirstCrashes) {
  stand_in(workspace, "z3", "case $1 in --version) echo 4.0 ;; *) kill -SEGV $$ ;; esac");
  EXPECT_EQ(verify("a.smt2", true_goal).verdict(), "unknown");
  const Reply reply = workspace.verify({"--cross-check"});
  EXPECT_EQ(reply.verdict(), "proved");
  EXPECT_EQ(reply.json.at("trust"), 2);
}

TEST_F(Trust, SmtSolversDisagree) {
  falsify(workspace, "cvc5", "s/^unsat$/sat/");
  expect_disagreement(verify("a.smt2", true_goal, {"--cross-check"}), "z3", "cvc5");
  expect_disagreement(verify("a.smt2", true_goal, {"--cross-check", "-p", "cvc5"}), "z3", "cvc5");
}

TEST_F(Trust, LyingLeadIsNeverProved) {
  falsify(workspace, "z3", "s/^sat$/unsat/");
  expect_disagreement(verify("a.smt2", has_model, {"--cross-check"}), "z3", "cvc5");
}

TEST_F(Trust, TptpProversAgreeOrDisagree) {
  REQUIRE_TOOL("eprover");
  REQUIRE_TOOL("SPASS");
  EXPECT_THAT(confirmations(verify("a.p", true_conjecture, {"--cross-check"})),
              Contains(StartsWith("SPASS")));
  falsify(workspace, "SPASS", "s/Proof found/Completion found/");
  expect_disagreement(workspace.verify({"--cross-check"}), "eprover", "SPASS");
}

TEST_F(Trust, SatSolversDisagree) {
  REQUIRE_TOOL("cadical");
  stand_in(workspace, "minisat", "echo UNSAT >model; exit 20");
  expect_disagreement(verify("a.cnf", "p cnf 1 1\n1 0\n", {"--cross-check"}), "cadical", "minisat");
  stand_in(workspace, "minisat", "printf 'SAT\\n1 2 0\\n' >model; exit 10");
  expect_disagreement(verify("b.cnf", no_seat, {"--cross-check"}), "cadical", "minisat");
}

TEST_F(Trust, LeanIsTheSecondKernelForCertificates) {
  REQUIRE_TOOL("cadical");
  REQUIRE_TOOL("lean");
  const Reply reply = verify("a.cnf", no_seat, {"--cross-check"});
  EXPECT_EQ(reply.json.at("trust"), 5);
  EXPECT_THAT(confirmations(reply), Contains(HasSubstr("LRAT checker")));
  const std::string script = source_root() / "runtime/lrat/CheckLrat.lean";
  workspace.write("bad.lrat", "5 0 1 2 0\n");
  EXPECT_EQ(workspace.shell(fmt::format("lean --run '{}' a.cnf bad.lrat", script)).out,
            "refused\n");
}

TEST_F(Trust, MetamathKernelsDisagree) {
  REQUIRE_TOOL("metamath");
  falsify(workspace, "metamath", "s/^No errors were found.*/?Error: made up/");
  expect_disagreement(verify("a.mm", database, {"--cross-check"}), "assay", "metamath");
}

TEST_F(Trust, Why3GoalsNeedEachSolverAlone) {
  REQUIRE_TOOL("why3");
  workspace.write("base.mlw", "module B use int.Int lemma l: forall x. x + 1 > x end");
  workspace.write("main.mlw", "module M use int.Int use base.B goal g: forall x. x + 2 > x end");
  EXPECT_EQ(workspace.verify({"--cross-check", "main.mlw"}).json.at("trust"), 3);
  falsify(workspace, "cvc5", "s/^unsat$/sat/");
  expect_disagreement(workspace.verify({"--cross-check", "base.mlw"}), "z3", "cvc5");
}

TEST_F(Trust, UsersSolversJoinThePortfolio) {
  REQUIRE_TOOL("cadical");
  REQUIRE_TOOL("eprover");
  workspace.keep_only_tools({"z3", "bwrap"});
  for (const auto& [name, real] :
       {std::pair("my-smt", "cvc5"), {"my-sat", "cadical"}, {"my-atp", "eprover"}}) {
    fs::create_symlink(fs::path("/usr/bin") / real, workspace.outside() / "bin" / name);
  }
  const auto describe = [&](std::string_view more) {
    write_file(workspace.outside() / "config/assay/provers.toml", fmt::format(R"(format = 1
      [[prover]]
      name = "Quick"
      protocol = "dimacs"
      program = "my-sat"
      arguments = ["{{file}}", "{{proof}}"]
      [[prover]]
      name = "Atp"
      protocol = "tptp"
      program = "my-atp"
      arguments = ["--auto", "--silent"]
      [[prover]]
      name = "Mine"
      protocol = "smt"
      program = "my-smt"
      arguments = ["--incremental"]
      {})",
                                                                              more));
  };
  describe("");
  EXPECT_EQ(verify("a.cnf", no_seat).json.at("trust"), 3);
  EXPECT_EQ(verify("a.p", true_conjecture).verdict(), "proved");
  EXPECT_EQ(verify("a.smt2", has_model, {"-p", "mine"}).verdict(), "refuted");
  EXPECT_THAT(confirmations(verify("a.smt2", true_goal, {"--cross-check"})),
              ElementsAre(StartsWith("my-smt")));
  describe("ancestor = 'z3'");
  EXPECT_EQ(verify("a.smt2", true_goal, {"--cross-check"}).json.at("trust"), 2);
}

TEST_F(Trust, ModelsOfEachTheoryAreEvaluated) {
  const std::string text = R"((set-logic ALL)
    (declare-sort U 0)(declare-datatypes ((L 0)) (((nil) (cons (hd Int) (tl L)))))
    (declare-const u U)(declare-const v U)(declare-const l L)(declare-const |a b| Real)
    (declare-fun f (Int U) Int)(declare-const a (Array Int Int))(declare-const p Bool)
    (assert (! (distinct u v) :named two))(assert (> (f 1 u) (f 2 v) (select a 5) 3))
    (push 1)(declare-const w (_ BitVec 4))(assert (bvugt w #x3))(check-sat)(pop 1)
    (assert ((_ is cons) l))(assert (< 0.0 |a b| 0.5))(check-sat-assuming (p)))";
  for (const char* solver : {"z3", "cvc5"}) {
    const Reply reply = verify("a.smt2", text, {"--expect", "sat", "-p", solver});
    EXPECT_EQ(reply.json.at("trust"), 3) << reply.out;
  }
}

TEST_F(Trust, FalseModelIsNeitherProofNorRefutation) {
  // A whole word, since the random marks between replies may hold these digits too.
  falsify(workspace, "z3", R"(s/\b77\b/78/)");
  for (const char* expected : {"sat", "unsat"}) {
    const Reply reply = verify("a.smt2", has_model, {"--expect", expected});
    EXPECT_EQ(reply.verdict(), "unknown");
    EXPECT_THAT(text_of(reply.finding("bad-model")), HasSubstr("does not satisfy"));
  }
}

TEST_F(Trust, ModelThatCannotBeEvaluatedEarnsNothing) {
  const Reply reply = verify("a.smt2", "(declare-const x Real)(assert (= (* x x) 2.0))(check-sat)",
                             {"--expect", "sat"});
  EXPECT_EQ(reply.json.at("trust"), 2);
  EXPECT_EQ(reply.finding("model-not-checked").at("level"), "note");
}

TEST_F(Trust, ProofObjectsAndModelsAreKept) {
  REQUIRE_TOOL("coqc");
  workspace.write("a.v", "Theorem t : True. Proof. exact I. Qed.");
  workspace.write("b.smt2", has_model);
  const Reply reply = workspace.verify({"--expect", "sat", "--keep-certificates"});
  EXPECT_EQ(reply.file("a.v").at("certificates").at(0).at("kind"), "vo");
  const std::string model = reply.file("b.smt2").at("certificates").at(0).at("path");
  EXPECT_THAT(read_file(workspace.path() / model), HasSubstr("77"));
}

}  // namespace
}  // namespace assay::test
