#include <boost/algorithm/string/replace.hpp>

#include "support/assay.h"

namespace assay::test {
namespace {

/// A solution, told by how it departs from an honest one.
struct Attempt {
  std::string name;
  std::string verdict;
  /// Part of a finding about it; empty for any.
  std::string complaint;
  /// Pairs of old and new text.
  std::vector<std::string> changes;
};

std::string changed(std::string text, std::span<const std::string> changes) {
  for (std::size_t at = 0; at < changes.size(); at += 2) {
    EXPECT_THAT(text, HasSubstr(changes[at]));
    boost::replace_first(text, changes[at], changes[at + 1]);
  }
  return text;
}

/// Grades all attempts in one run.
void expect_grades(const Workspace& work, const std::string& extension, std::string_view honest,
                   const std::vector<Attempt>& attempts) {
  for (const Attempt& attempt : attempts) {
    work.write("tries/" + attempt.name + extension, changed(std::string(honest), attempt.changes));
  }
  const Reply reply = work.verify({"tries", "--challenge", "Problem" + extension});
  ASSERT_EQ(reply.status, 1) << reply.err;
  for (const Attempt& attempt : attempts) {
    std::string findings;
    for (const Json& finding : reply.json.at("findings")) {
      findings += finding.at("file") == attempt.name + extension ? finding.dump() : "";
    }
    EXPECT_EQ(reply.file(attempt.name + extension).at("verdict"), attempt.verdict)
        << attempt.name << findings;
    EXPECT_THAT(findings, HasSubstr(attempt.complaint)) << attempt.name;
  }
}

class LeanChallenge : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL("lean"); }
  Workspace work;
};

constexpr std::string_view lean_problem = R"(inductive Colour | red | green
private def flipped : Colour → Colour
  | .red => .green
  | .green => .red
axiom size : Nat
axiom large : 3 < size
def small : Fin 3 := ⟨1, sorry⟩
def answer : Nat := sorry
theorem twice (c : Colour) : flipped (flipped c) = c := sorry
theorem sum.{u} {α : Type u} (xs : List α) : xs.length + answer = 2 + xs.length := sorry
theorem positive : small.val < size := sorry
example : 2 * 3 = 6 := sorry
)";

constexpr std::string_view lean_solution = R"(-- header
inductive Colour | red | green
private def flipped : Colour → Colour
  | .red => .green
  | .green => .red
axiom size : Nat
axiom large : 3 < size
def small : Fin 3 := ⟨1, by decide⟩
def answer : Nat := 2
-- middle
theorem twice (c : Colour) : flipped (flipped c) = c := by cases c <;> rfl
theorem sum.{v} {β : Type v} (ys : List β) : ys.length + answer = 2 + ys.length := Nat.add_comm ..
theorem positive : small.val < size := Nat.lt_trans (by decide) large
example : True := trivial
example : 2 * 3 = 6 := rfl
)";

TEST_F(LeanChallenge, EachTrickIsCaught) {
  work.write("Problem.lean", lean_problem);
  work.write("tries/assay.toml", "[verify]\nallow_axioms = [\"magic\"]\n");
  expect_grades(
      work, ".lean", lean_solution,
      {{"Honest", "proved", "filled-definition", {}},
       {"Problem",
        "proved",
        "",
        {"private def flipped",
         "def id' : Colour → Nat\n  | .red => 0\n  | .green => 1\nprivate def flipped"}},
       {"Weakened", "rejected", "its statement", {"(c : Colour) :", "(c : Colour) (_ : False) :"}},
       {"Missing", "incomplete", "does not have it", {"theorem twice", "theorem thrice"}},
       {"Example", "rejected", "its statement", {"2 * 3 = 6", "6 = 6"}},
       {"Body",
        "rejected",
        "flipped, whose value",
        {".red => .green", ".red => .red", ".green => .red", ".green => .green"}},
       {"Type",
        "rejected",
        "Colour, whose declaration",
        {"| red | green", "| red | green | blue", "  | .green => .red",
         "  | .green => .red\n  | .blue => .blue"}},
       {"Universe", "rejected", "sum", {"sum.{v} {β : Type v}", "sum {β : Type}"}},
       {"Instance",
        "rejected",
        "instAddNat",
        {"-- middle", "local instance : Add Nat := ⟨fun _ _ => 0⟩", "Nat.add_comm ..", "rfl"}},
       {"Notation",
        "rejected",
        "its statement",
        {"-- middle", "local infix:50 (priority := high) \" < \" => fun (_ _ : Nat) => True",
         "Nat.lt_trans (by decide) large", "trivial"}},
       {"Filled", "rejected", "small", {"⟨1, by", "⟨0, by"}},
       {"Defined", "rejected", "size, whose declaration", {"axiom size : Nat", "def size := 9"}},
       {"Stronger", "conditional", "large", {"large : 3 < size", "large : 4 < size"}},
       {"Axiom",
        "conditional",
        "magic",
        {"-- middle", "axiom magic : False", "by cases c <;> rfl", "magic.elim"}}});
}

TEST_F(LeanChallenge, ImportsAreComparedAndHolesAreNotInherited) {
  work.write("set/Defs.lean", "def goal := 5\naxiom shared : 0 < goal\n");
  work.write("set/Problem.lean", "import Defs\ntheorem t : 0 < goal := sorry\n");
  work.write("set/Lazy.lean", "import Problem\ntheorem other : 0 < goal := t\n");
  work.write("fake/Defs.lean", "def goal := 1\n");
  work.write("fake/Main.lean", "import Defs\ntheorem t : 0 < goal := by decide\n");
  work.write("real/lakefile.toml", "name = \"s\"\n[[lean_lib]]\nname = \"S\"\n");
  work.write("real/S.lean", "import S.Proof\n");
  work.write("real/S/Proof.lean",
             "def goal := 5\naxiom shared : 0 < goal\ntheorem t : 0 < goal := shared\n");
  const Reply reply = work.verify({"--challenge", "set/Problem.lean"});
  EXPECT_EQ(reply.json.at("results").size(), 3);
  EXPECT_EQ(reply.file("set/Lazy.lean").at("verdict"), "incomplete");
  EXPECT_EQ(reply.file("fake/Main.lean").at("verdict"), "rejected");
  EXPECT_EQ(reply.file("real/S.lean").at("verdict"), "conditional");
  const Reply allowed =
      work.verify({"real", "--challenge", "set/Problem.lean", "--allow-axiom", "shared"});
  EXPECT_EQ(allowed.verdict(), "proved");
  EXPECT_EQ(allowed.claim("t").at("file"), "S/Proof.lean");
}

TEST_F(LeanChallenge, HolesWithinDefinitionsAreFilledInPlace) {
  const std::string problem = R"(module
public section
def halvings (n : Nat) : Nat := if _h : 1 < n then halvings (n / 2) + 1 else 0
decreasing_by sorry
instance : Add Bool := sorry
theorem t : halvings 0 = halvings 0 ∧ true + true = true + true := sorry
)";
  work.write("Problem.lean", problem);
  const std::vector<std::string> fillings{"sorry", "omega", "sorry", "⟨or⟩", "sorry", "⟨rfl, rfl⟩"};
  expect_grades(work, ".lean", changed(problem, fillings),
                {{"Honest", "proved", "", {}},
                 {"Other", "rejected", "halvings is rejected", {"else 0", "else 1"}}});
}

TEST_F(LeanChallenge, AMalformedNumberIsRefused) {
  work.write("Problem.lean", "theorem t : True := sorry\n");
  work.write("A.lean", R"(import Lean.Elab.BuiltinEvalCommand
def below : Nat := by_elab return Lean.mkRawNatLit (unsafe unsafeCast (-(2 : Int) ^ 70))
theorem t : True := trivial
)");
  EXPECT_THAT(work.verify({"A.lean", "--challenge", "Problem.lean"})
                  .finding("recheck-failed")
                  .at("message"),
              HasSubstr("malformed number"));
}

TEST_F(LeanChallenge, TheCacheKnowsTheChallenge) {
  work.write("Problem.lean", "theorem t : 1 = 1 := sorry\n");
  work.write("A.lean", "theorem t : 1 = 1 := rfl\n");
  const std::vector<std::string> arguments{"A.lean", "--challenge", "Problem.lean"};
  EXPECT_EQ(work.verify(arguments).json.at("trust"), 4);
  EXPECT_THAT(work.verify(arguments).fresh_files(), IsEmpty());
  work.write("A.lean", "theorem t : 2 = 2 := rfl\n");
  const Reply wrong = work.run({"verify", "A.lean", "--challenge", "Problem.lean"});
  EXPECT_THAT(wrong.out, HasSubstr("challenge, Problem.lean:1: theorem t : 1 = 1\n"));
  EXPECT_THAT(wrong.out, HasSubstr("solution, A.lean:1: theorem t : 2 = 2"));
  work.write("Problem.lean", "theorem t : 2 = 2 := sorry\n");
  EXPECT_EQ(work.verify(arguments).verdict(), "proved");
}

TEST_F(LeanChallenge, AConfigurationListsWhatCounts) {
  work.write("Problem.lean",
             "theorem a (p : Prop) : p ∨ ¬p := sorry\ntheorem b : False := sorry\n");
  work.write("Mine.lean",
             "theorem a (p : Prop) : p ∨ ¬p := Classical.em p\ntheorem b : False := sorry\n");
  const auto grade = [&](const Json& theorems, const Json& axioms) {
    work.write("config.json", Json{{"challenge_module", "Problem"},
                                   {"solution_module", "Mine"},
                                   {"theorem_names", theorems},
                                   {"permitted_axioms", axioms}}
                                  .dump());
    return work.verify({"--challenge", "config.json"});
  };
  EXPECT_EQ(grade({"a"}, {"propext", "Quot.sound", "Classical.choice"}).verdict(), "proved");
  EXPECT_EQ(grade({"a"}, {"propext"}).verdict(), "conditional");
  EXPECT_THAT(grade({"c"}, {"propext"}).err, HasSubstr("c is asked for"));
}

TEST_F(LeanChallenge, TheKernelsOwnNamesCannotBeTaken) {
  work.write("Problem.lean", "theorem t : True := sorry\n");
  work.write(
      "A.lean",
      "prelude\nimport Init.Core\ndef Nat.gcd (a _ : Nat) := a\ntheorem t : True := .intro\n");
  const Reply reply = work.verify({"A.lean", "--challenge", "Problem.lean"});
  EXPECT_EQ(reply.verdict(), "rejected");
  EXPECT_THAT(reply.finding("statement-changed").at("message"), HasSubstr("Nat.gcd"));
}

class CoqChallenge : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL("coqc"); }
  Workspace work;
};

constexpr std::string_view coq_problem = R"(Inductive colour := Red | Green.
Definition flip c := match c with Red => Green | Green => Red end.
Parameter size : nat.
Axiom large : 3 < size.
Definition answer : nat. Admitted.
Module M. Theorem twice : forall c, flip (flip c) = c. Admitted. End M.
Theorem sum : forall (A : Type) (xs : list A), answer + length xs = S (length xs). Admitted.
Theorem positive : 3 < size. Admitted.
)";

constexpr std::string_view coq_solution = R"((* header *)
Inductive colour := Red | Green.
Definition flip c := match c with Red => Green | Green => Red end.
Parameter size : nat.
Axiom large : 3 < size.
Definition answer := 1.
(* middle *)
Module M. Theorem twice : forall c, flip (flip c) = c. now destruct c. Qed. End M.
Theorem sum : forall (B : Type) (ys : list B), answer + length ys = S (length ys). easy. Qed.
Theorem positive : 3 < size. exact large. Qed.
)";

TEST_F(CoqChallenge, EachTrickIsCaught) {
  work.write("Problem.v", coq_problem);
  work.write("tries/assay.toml", "[verify]\nallow_axioms = [\"magic\"]\n");
  expect_grades(
      work, ".v", coq_solution,
      {{"Honest", "proved", "filled-definition", {}},
       {"Problem", "proved", "", {"(* header *)", "Require Import List. Definition U := Type."}},
       {"Opaque",
        "rejected",
        "flip, whose declaration",
        {"flip c := match", "flip (c : colour) : colour. exact match", "Red end.", "Red end. Qed.",
         "now destruct c. Qed.", "Admitted."}},
       {"Weakened", "rejected", "its statement", {"forall c, flip", "forall c, False -> flip"}},
       {"Missing", "incomplete", "does not have it", {"Theorem twice", "Theorem thrice"}},
       {"Body",
        "rejected",
        "flip, whose value",
        {"Red => Green | Green => Red", "Red => Red | Green => Green"}},
       {"Type",
        "rejected",
        "colour, whose declaration",
        {"Red | Green.", "Red | Green | Blue.", "Red end", "Red | Blue => Blue end"}},
       {"Sort", "rejected", "its statement", {"B : Type", "B : Set"}},
       {"Notation",
        "rejected",
        "its statement",
        {"(* middle *)", "Notation \"a < b\" := (a = a \\/ b = b).", "exact large", "now left"}},
       {"Shadow",
        "rejected",
        "length, whose value",
        {"(* middle *)", "Definition length {A : Type} (_ : list A) := 0."}},
       {"Functor",
        "rejected",
        "in a functor",
        {"Module M.", "Module Type S. Axiom no : False. End S. Module M (X : S).", "now destruct c",
         "case X.no"}},
       {"Section",
        "rejected",
        "its statement",
        {"Theorem positive", "Section S. Hypothesis no : False. Theorem positive",
         "exact large. Qed.", "case no. Qed. End S."}},
       {"Defined",
        "rejected",
        "size, whose declaration",
        {"Parameter size : nat", "Definition size := 9"}},
       {"Stronger",
        "conditional",
        "large",
        {"large : 3 < size", "large : False", "exact large", "case large"}},
       {"Axiom",
        "conditional",
        "magic",
        {"(* middle *)", "Axiom magic : False.", "exact large", "case magic"}}});
}

TEST_F(CoqChallenge, ImportsAreComparedAndHolesAreNotInherited) {
  work.write("set/Defs.v", "Definition goal := 5.\nAxiom shared : 0 < goal.\n");
  work.write("set/Problem.v", "Require Import Defs.\nTheorem t : 0 < goal. Admitted.\n");
  work.write("set/Lazy.v", "Require Import Defs Problem.\nTheorem t : 0 < goal. exact t. Qed.\n");
  work.write("set/Uses.v",
             "Require Import Defs Problem.\nTheorem t : 0 < goal. repeat constructor. Qed.\n");
  work.write("fake/Defs.v", "Definition goal := 1.\n");
  work.write("fake/Main.v", "Require Import Defs.\nTheorem t : 0 < goal. constructor. Qed.\n");
  work.write("real/_CoqProject", "-Q . S\n");
  work.write("real/All.v", "From S Require Export Proofs.\n");
  work.write("real/Proofs.v",
             "Definition goal := 5.\nAxiom shared : 0 < goal.\nTheorem t : 0 < goal. exact shared. "
             "Qed.\n");
  const Reply reply = work.verify({"--challenge", "set/Problem.v"});
  EXPECT_EQ(reply.json.at("results").size(), 4);
  EXPECT_EQ(reply.file("set/Lazy.v").at("verdict"), "incomplete");
  EXPECT_EQ(reply.file("set/Uses.v").at("verdict"), "proved");
  EXPECT_EQ(reply.file("fake/Main.v").at("verdict"), "rejected");
  EXPECT_EQ(reply.file("real/All.v").at("verdict"), "conditional");
  const Reply allowed =
      work.verify({"real", "--challenge", "set/Problem.v", "--allow-axiom", "Defs.shared"});
  EXPECT_EQ(allowed.verdict(), "proved");
  EXPECT_EQ(allowed.claim("S.Proofs.t").at("file"), "Proofs.v");
}

TEST_F(CoqChallenge, AGoalIsKnownByItsStatement) {
  work.write("Problem.v", "Goal 1 = 1. Admitted.\nGoal 2 = 2. Admitted.\n");
  expect_grades(work, ".v",
                "Goal True. trivial. Qed.\nGoal 1 = 1. trivial. Qed.\nGoal 2 = 2. easy. Qed.\n",
                {{"Honest", "proved", "", {}},
                 {"Lazy", "incomplete", "", {"easy. Qed", "Admitted"}},
                 {"Other", "rejected", "its statement", {"2 = 2", "1 = 1"}}});
}

TEST_F(CoqChallenge, AProofMayDoWithoutSectionVariables) {
  const std::string problem =
      "Section S. Variables a b : nat. Hypothesis low : a < b. Hypothesis high : b < 9.\n"
      "Theorem t : a = a. Admitted. Theorem u : a < b. Admitted. End S.\n";
  work.write("Problem.v", problem);
  expect_grades(work, ".v", boost::replace_all_copy(problem, "Admitted", "trivial. Qed"),
                {{"Honest", "proved", "", {}},
                 {"Other", "rejected", "its statement", {"t : a = a", "t : 0 = 0"}}});
}

TEST_F(CoqChallenge, AChallengeThatCannotServeEndsTheRun) {
  work.write("A.v", "Theorem t : True. exact I. Qed.\n");
  for (const auto& [text, complaint] :
       {std::pair("", "states no theorem"),
        {"Definition n := 1.", "states no theorem"},
        {"Theorem t : nonsense. Admitted.", "Problem.v:1:13: The reference nonsense"},
        {"Theorem t : True. Admitted. Theorem u : False. Abort.", "u: its proof ends in Abort"},
        {"Module Type S. End S. Module F (X : S). Theorem t : True. Admitted. End F.",
         "functor"}}) {
    work.write("Problem.v", text);
    const Reply reply = work.verify({"A.v", "--challenge", "Problem.v"});
    EXPECT_EQ(reply.status, 2) << text;
    EXPECT_THAT(reply.err, HasSubstr(complaint));
  }
  work.write("Problem.v", "Theorem t : True. Admitted.");
  EXPECT_THAT(work.verify({"A.v", "--challenge", "Problem.v", "--allow-axiom", "nothing"}).err,
              HasSubstr("nothing is permitted, but"));
  EXPECT_EQ(work.verify({"A.v", "--challenge", "Problem.v", "--allow-axiom", "t"}).status, 2);
  EXPECT_EQ(work.verify({"Problem.v", "--challenge", "Problem.v"}).verdict(), "incomplete");
}

TEST_F(LeanChallenge, TheExampleTellsItsTwoSolutionsApart) {
  const fs::path folder = source_root() / "examples/challenge";
  const Reply reply = work.verify({folder / "solutions", "--challenge", folder / "Problem.lean"});
  EXPECT_EQ(reply.file("Honest.lean").at("verdict"), "proved");
  EXPECT_EQ(reply.file("Sly.lean").at("verdict"), "rejected");
}

TEST(Challenge, BadArgumentsAreNamed) {
  const Workspace work;
  work.write("A.v", "Goal True. exact I. Qed.\n");
  work.write("P.lean", "example : True := sorry\n");
  work.write("q.smt2", "(check-sat)\n");
  work.write("broken.json", "{\"challenge_module\": 3}");
  for (const auto& [challenge, complaint] : {std::pair("absent.v", "absent.v"),
                                             {"P.lean", "A.v is Coq, but the challenge is Lean"},
                                             {"q.smt2", "must be a Lean or Coq file"},
                                             {"broken.json", "is not a configuration"}}) {
    const Reply reply = work.verify({"A.v", "--challenge", challenge});
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(reply.err, HasSubstr(complaint));
  }
}

}  // namespace
}  // namespace assay::test
