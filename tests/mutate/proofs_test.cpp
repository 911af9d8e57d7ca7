// Mutation of proofs, with the real provers.
#include "base/error.h"
#include "support/assay.h"
#include "support/full_run.h"

namespace assay::test {
namespace {

Reply mutate(const Workspace& work, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(), {"mutate", "--json"});
  return work.run(arguments);
}

/// Its status, and the claim that killed it. The replacement need only start as given.
std::string fate(const Reply& reply, std::string_view original, std::string_view replacement) {
  for (const Json& mutant : reply.json.is_object() ? reply.json.at("mutants") : Json::array()) {
    if (mutant.at("original") == original &&
        mutant.at("replacement").get<std::string>().starts_with(replacement)) {
      const std::string killer = mutant.at("killed_by");
      return mutant.at("status").get<std::string>() + (killer.empty() ? "" : " by " + killer);
    }
  }
  throw Error("no mutant makes `{}` `{}`: {}{}", original, replacement, reply.out, reply.err);
}

Reply mutate_case(const char* name) {
  return mutate(Workspace(), {source_root() / "tests/cases/proofs" / name});
}

TEST(ProofMutation, Coq) {
  REQUIRE_TOOL("coqc");
  const Reply reply = mutate_case("Weak.v");
  EXPECT_EQ(reply.status, 0);
  EXPECT_EQ(fate(reply, "+", "-"), "killed by double_is_twice");
  EXPECT_EQ(fate(reply, "if n <=? 10 then n else 10", "0"), "survived");
  // Its caller then fails, which says nothing about the hypothesis.
  EXPECT_EQ(fate(reply, "m > 5", "True"), "survived");
  EXPECT_EQ(fate(reply, "n > 0", "True"), "killed by grows");
  EXPECT_EQ(fate(reply, "n = 7", "~"), "survived");
  const std::string findings = reply.json.at("findings").dump();
  EXPECT_THAT(findings, HasSubstr("absurd is vacuous"));
  EXPECT_THAT(findings, HasSubstr("the hypothesis `m > 5` of grows is needless"));
  EXPECT_THAT(findings, HasSubstr("the theorems do not pin down cap"));
}

TEST(ProofMutation, Lean) {
  REQUIRE_TOOL("lean");
  const Reply reply = mutate_case("Weak.lean");
  EXPECT_EQ(fate(reply, "+", "-"), "killed by double_is_twice");
  EXPECT_EQ(fate(reply, "≤", "<"), "survived");
  EXPECT_EQ(fate(reply, "m > 5", "True"), "survived");
  EXPECT_EQ(fate(reply, "n > 0", "True"), "killed by grows");
  EXPECT_EQ(fate(reply, "n = 7", "¬"), "survived");
  EXPECT_EQ(fate(reply, "-", "+"), "invalid");
}

/// Mutates the last declarations of a long file, in slices and then whole.
Reply mutate_both_ways(const Workspace& work, const std::string& functions) {
  const Reply sliced = mutate(work, {"--mutate-functions", functions});
  const Reply whole = mutate(work, {"--mutate-functions", functions, "--exhaustive"});
  EXPECT_EQ(sliced.json.at("mutants"), whole.json.at("mutants"));
  return sliced;
}

TEST(ProofMutation, SlicesOfCoqJudgeAsTheWholeFileDoes) {
  REQUIRE_TOOL("coqc");
  const Workspace work;
  work.write("Long.v", fmt::format(R"(
Lemma long : forall n, n + 0 = n. Proof. (* é{0} *) auto. Qed. Definition twice (n : nat) := n + n.
Inductive even : nat -> Prop := zero : even 0.
Lemma hints : 2 = 2. Proof. Hint Constructors even : core. reflexivity. Qed.
Theorem hinted : even 0 -> even 0. Proof. auto. Qed.
Lemma clear : 0 = 0. Proof. reflexivity. Defined.
Section Few. Variable unused : False.
Lemma inner : 1 = 1. Proof. (* {0} *) reflexivity. Qed.
End Few.
Theorem of_two : twice 2 = 4. Proof. reflexivity. Qed.
Theorem needless (n : nat) (h : n > 5) : clear = eq_refl /\ 1 = 1.
Proof. split; [reflexivity | exact inner]. Qed.
)",
                                   std::string(400, '-')));
  const Reply reply = mutate_both_ways(work, "twice,hinted,of_two,needless");
  EXPECT_EQ(fate(reply, "even 0", "True"), "survived");
  EXPECT_EQ(fate(reply, "+", "-"), "killed by of_two");
  EXPECT_EQ(fate(reply, "twice 2 = 4", "~"), "killed by of_two");
  EXPECT_EQ(fate(reply, "n > 5", "True"), "survived");
}

TEST(ProofMutation, SlicesOfLeanJudgeAsTheWholeFileDoes) {
  REQUIRE_TOOL("lean");
  const Workspace work;
  work.write("Long.lean", fmt::format(R"(namespace N
theorem long (n : Nat) : 0 + n = n := by /- é{} -/ simp
def twice (n : Nat) : Nat := n + n
theorem positive : twice 1 < 3 := by decide
theorem of_two : twice 2 = 4 := by decide
theorem needless (n : Nat) (h : n > 5) : 0 + n = n := long n
variable {{k : Nat}} (absurd : k < 0)
theorem short : 1 = 1 := by simp only []
include absurd
theorem vacuous (h : 0 < k) : k ≠ 0 := by omega
end N
)",
                                      std::string(400, '-')));
  const Reply reply = mutate_both_ways(work, "twice,of_two,needless,vacuous");
  EXPECT_EQ(fate(reply, "k ≠ 0", "¬"), "survived");
  // The slice ends before this one.
  EXPECT_EQ(fate(reply, "+", "-"), "killed by of_two");
  EXPECT_EQ(fate(reply, "twice 2 = 4", "¬"), "killed by of_two");
  EXPECT_EQ(fate(reply, "n > 5", "True"), "survived");
}

TEST(ProofMutation, Dafny) {
  REQUIRE_FULL_RUN();
  REQUIRE_TOOL("dafny");
  const Reply reply = mutate_case("weak.dfy");
  EXPECT_EQ(fate(reply, "+", "-"), "killed by Grows");
  EXPECT_EQ(fate(reply, "<=", "<"), "survived");
  EXPECT_EQ(fate(reply, "m > 5", "true"), "survived");
  EXPECT_EQ(fate(reply, "n == 7", "!"), "survived");
  EXPECT_EQ(fate(reply, "<", "<="), "killed by Count");
  EXPECT_EQ(fate(reply, "-", "+"), "invalid");
}

TEST(ProofMutation, Why3) {
  REQUIRE_TOOL("why3");
  const Reply reply = mutate_case("weak.mlw");
  EXPECT_EQ(fate(reply, "n + n", "0"), "killed by Weak.grows");
  EXPECT_EQ(fate(reply, "<=", "<"), "survived");
  // Nothing else says that `m` is a number.
  EXPECT_EQ(fate(reply, "m > 5", "(true"), "survived");
  EXPECT_EQ(fate(reply, "x >= 0", "true"), "survived");
  EXPECT_EQ(fate(reply, "result > x", "not"), "killed by Weak.next'vc");
}

TEST(ProofMutation, Smt) {
  REQUIRE_TOOL("z3");
  const Reply reply = mutate_case("weak.smt2");
  EXPECT_EQ(fate(reply, "+", "-"), "killed by query 1");
  EXPECT_EQ(fate(reply, "(> m 5)", "true"), "survived");
  EXPECT_EQ(fate(reply, "(> n 0)", "true"), "killed by query 1");
  EXPECT_EQ(fate(reply, "(= n 7)", "(not"), "survived");
}

TEST(ProofMutation, Tptp) {
  REQUIRE_TOOL("eprover");
  const Reply reply = mutate_case("weak.p");
  EXPECT_EQ(fate(reply, "man(plato)", "$true"), "survived");
  EXPECT_EQ(fate(reply, "man(socrates)", "$true"), "killed by dies");
  EXPECT_EQ(fate(reply, "<=>", "=>"), "survived");
  EXPECT_EQ(fate(reply, "mortal(X)", "~"), "killed by sages_die");
}

TEST(ProofMutation, ImportersJudgeADefinition) {
  REQUIRE_TOOL("coqc");
  const Workspace work;
  work.write("_CoqProject", "-Q theories My\n");
  work.write("theories/Defs.v", "Definition two := 1 + 1.\nDefinition spare := 7.\n");
  work.write("theories/Facts.v",
             "Require Import My.Defs.\nTheorem is_two : two = 2.\nProof. reflexivity. Qed.\n");
  const Reply reply = mutate(work, {"theories/Defs.v"});
  EXPECT_EQ(fate(reply, "+", "-"), "killed by is_two");
  EXPECT_EQ(fate(reply, "7", "8"), "survived");
  EXPECT_EQ(reply.json.at("mutants").size(), 4);
  EXPECT_EQ(mutate(work, {"theories/Defs.v"}).json.at("cached"), 4);
}

TEST(ProofMutation, ListsLoseAnItem) {
  REQUIRE_TOOL("coqc");
  const Workspace work;
  work.write("A.v",
             "Definition put (x : nat) (l : list nat) := (S (x) :: x :: l)%list.\n"
             "Lemma head : match put 0 nil with cons x _ => x | _ => 9 end = 1. Proof. "
             "reflexivity. Qed.\n");
  const Reply reply = mutate(work, {"--mutate-functions", "put"});
  EXPECT_EQ(fate(reply, "S (x) ::", ""), "killed by head");
  EXPECT_EQ(fate(reply, "x ::", ""), "survived");
}

TEST(ProofMutation, AFileThatNamesItselfKeepsItsName) {
  REQUIRE_TOOL("coqc");
  const Workspace work;
  work.write("Own.v",
             "Definition spare := 7.\nLemma one : 1 = 1. Proof. reflexivity. Qed.\n"
             "Lemma again : 1 = 1. Proof. exact Own.one. Qed.\n");
  EXPECT_EQ(fate(mutate(work, {"--operators", "literal_replacement"}), "7", "8"), "survived");
}

TEST(ProofMutation, WhatDoesNotTypeCheckIsInvalid) {
  REQUIRE_TOOL("coqc");
  const Workspace work;
  work.write("A.v",
             "Definition pair : nat * nat := let both := (nat * nat)%type in ((1, 2) : both).\n"
             "Lemma witness : {n : nat | n = 3}. Proof. exists 3. reflexivity. Qed.\n"
             "Lemma same : forall n m, m > 5 -> n + 0 = n. Proof. intros. now rewrite <- plus_n_O. "
             "Qed.\n");
  const Reply reply = mutate(work);
  EXPECT_EQ(fate(reply, "*", "+"), "invalid");
  EXPECT_EQ(fate(reply, "{n : nat | n = 3}", "~"), "invalid");
  EXPECT_EQ(fate(reply, "m > 5", "(let"), "survived");
}

TEST(ProofMutation, ATimeOutKillsNothing) {
  REQUIRE_TOOL("z3");
  const Workspace work;
  work.write(
      "cubes.smt2",
      "(declare-const x Int)(declare-const y Int)(declare-const z Int)\n"
      "(assert (and (> x 0) (> y 0) (> z 0)))\n(assert (< z x))\n"
      "(assert (not (or (< z x) (distinct (+ (* x x x) (* y y y)) (* z z z)))))\n(check-sat)\n");
  const Reply reply = mutate(work, {"--timeout", "2", "--operators", "drop_hypothesis"});
  EXPECT_EQ(fate(reply, "(< z x)", "true"), "unknown");
}

TEST(ProofMutation, TheBaselineMustBeProved) {
  REQUIRE_TOOL("coqc");
  const Workspace work;
  work.write("A.v",
             "Axiom law : forall n, n + 0 = n.\nLemma uses : 2 + 0 = 2. Proof. apply law. Qed.\n");
  const Reply refused = mutate(work);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("A.v:2:7"));
  EXPECT_THAT(refused.err, Not(HasSubstr("scratch")));
  work.write("assay.toml", "[verify]\nallow_axioms = [\"law\"]\n");
  EXPECT_EQ(mutate(work).json.at("killed"), 1);
  for (const char* text : {"", "not a proof"}) {
    work.write("A.v", text);
    EXPECT_THAT(mutate(work).err, HasSubstr("the unchanged proof must be proved"));
  }
  EXPECT_THAT(mutate(work, {"--run", "true {}"}).err, HasSubstr("judged by their prover alone"));
}

TEST(ProofMutation, IncludesEncodingsAndAcceptances) {
  REQUIRE_TOOL("z3");
  const Workspace work;
  work.write("names.smt2", "(declare-const n Int)\n");
  work.write("my dossier é/q.smt2",
             "\xEF\xBB\xBF(include \"../names.smt2\")\r\n; assay-accept drop_hypothesis `true` for "
             "the reader\r\n"
             "(assert (< n 100))\r\n(assert (> n 5))\r\n(assert (not (> n 0)))\r\n(check-sat)\r\n");
  const Reply reply = mutate(work, {"my dossier é", "--fail-on", "warning", "--html", "m.html"});
  EXPECT_EQ(fate(reply, "(< n 100)", "true"), "survived");
  EXPECT_EQ(fate(reply, "(> n 5)", "true"), "killed by query 1");
  EXPECT_EQ(reply.status, 0);
  EXPECT_THAT(read_file(work.path() / "m.html"), HasSubstr("drop_hypothesis"));
}

}  // namespace
}  // namespace assay::test
