// The provers that are rows of data. Their plain verdicts are in tests/cases/provers.
#include "process/sandbox.h"
#include "support/assay.h"
#include "support/full_run.h"
#include "support/stand_ins.h"
#include "verify/languages.h"

namespace assay::test {
namespace {

fs::path case_at(const fs::path& name) { return source_root() / "tests/cases/provers" / name; }

void write_program(const fs::path& file, const std::string& script) {
  write_file(file, "#!/bin/sh\n" + script + "\n");
  fs::permissions(file, fs::perms::owner_all);
}

TEST(Rows, EveryBuiltInPatternCompiles) {
  // The user's file gets the checks that the built-in one is spared.
  const Workspace work;
  write_file(work.outside() / "config/assay/provers.toml",
             read_file(source_root() / "runtime/provers/provers.toml"));
  const Reply reply = work.verify({"--prover", "no-such"});
  EXPECT_THAT(reply.err, HasSubstr("unknown prover `no-such`"));
  EXPECT_THAT(reply.err, HasSubstr("mizar"));
}

TEST(Rows, NamesAreTakenInAnySpelling) {
  for (const auto& [given, meant] : std::map<std::string, std::string>{{"HOLLight", "hol-light"},
                                                                       {"hol_light", "hol-light"},
                                                                       {"FramaC", "frama-c"},
                                                                       {"FStar", "fstar"},
                                                                       {"F*", "fstar"},
                                                                       {"Idris2", "idris2"},
                                                                       {"SPIN", "spin"},
                                                                       {"ACL2", "acl2"},
                                                                       {"HOL4", "hol4"},
                                                                       {"SMT-LIB", "smt"},
                                                                       {"ABC", "abc"}}) {
    EXPECT_EQ(verify::find_prover(given).language->name, meant);
  }
}

TEST(Rows, OrdinarySourcesAreNotProofs) {
  REQUIRE_TOOL("z3");
  Workspace work;
  work.keep_only_tools({"z3", "bwrap"});
  work.write("main.c", "/*@null@*/ char* name; /** @brief requires care; */ int main() {}\n");
  work.write("main.ml", "let () = print_endline \"prove\"\n");
  work.write("main.lisp", "(defun main () 1)\n");
  work.write("main.sml", "val x = 1\n");
  work.write("Main.idr", "main : IO ()\n");
  work.write("grammar.g", "grammar G; start : 'in' ;\n");
  work.write("adder.blif", ".model adder\n.end\n");
  work.write("Notes.thy", "theory Notes imports Main begin end\n");
  work.write("q.smt2", "(assert (not (= 1 1)))(check-sat)\n");
  const Reply reply = work.verify();
  EXPECT_EQ(reply.status, 0) << reply.out << reply.err;
  EXPECT_EQ(reply.json.at("results").size(), 1);
  ASSERT_EQ(reply.json.at("passed_over").size(), 1);
  EXPECT_THAT(reply.json.at("passed_over").dump(),
              HasSubstr("Isabelle, whose prover is not installed"));

  work.write("spec.c", "/*@ ensures \\result == 1; */ int one(void) { return 1; }\n");
  const Reply audit = work.run({"audit", "--json"});
  EXPECT_EQ(audit.file("spec.c").at("verdict"), "unknown");
  EXPECT_EQ(audit.file("q.smt2").at("verdict"), "proved");
  EXPECT_THAT(work.verify({"Notes.thy"}).err, HasSubstr("isabelle is not installed"));
}

TEST(Rows, CircuitsAreTakenOnlyWhenAskedFor) {
  REQUIRE_TOOL("berkeley-abc");
  const Workspace work;
  work.write("a; quit é.blif", read_file(case_at("abc/wrong.blif")));
  EXPECT_EQ(work.verify().status, 2);
  EXPECT_EQ(work.verify({"--prover", "abc"}).verdict(), "refuted");
}

TEST(Rows, SpinChecksEachClaimAndFollowsIncludes) {
  REQUIRE_TOOL("spin");
  const Workspace work;
  work.write("limits.h", "#define MOST 2\n");
  work.write(
      "my models/$(x).pml",
      "\xEF\xBB\xBF#include \"../limits.h\"\r\nbyte n;\r\nactive [2] proctype P() { n++ }\r\n"
      "ltl small { [] (n <= MOST) }\r\nltl large { <> (n > 2) }\r\n");
  const Reply reply = work.verify();
  EXPECT_EQ(reply.claim("small").at("verdict"), "proved");
  EXPECT_EQ(reply.claim("large").at("verdict"), "refuted");
  EXPECT_EQ(reply.claim("large").at("line"), 5);
  work.write("limits.h", "#define MOST 1\n");
  EXPECT_EQ(work.verify().claim("small").at("verdict"), "refuted");
}

TEST(Rows, AProverThatCannotStartUnderLandlockSaysSo) {
  if (const std::string obstacle = obstacle_to(process::SandboxKind::Landlock); !obstacle.empty()) {
    GTEST_SKIP() << obstacle;
  }
  Workspace work;
  stand_in(work, "acl2", "kill -ABRT $$");
  work.write("book.lisp", "(defthm fine t)\n");
  const Reply reply = work.verify({"book.lisp", "--sandbox", "landlock"});
  EXPECT_EQ(reply.status, 2);
  EXPECT_THAT(reply.err, HasSubstr("may need bubblewrap"));
}

TEST(Rows, FramaCProvesNothingFromWhatItDidNotProve) {
  REQUIRE_FULL_RUN();
  REQUIRE_TOOL("frama-c");
  const Workspace work;
  work.write("calls.c", R"(//@ assigns \nothing; ensures \result > 5;
int wrong(void) { return 1; }
//@ assigns \nothing; ensures \result > 4;
int near(void) { return wrong(); }
//@ ensures \result > 3;
int far(void) { return near(); }
//@ ensures \result == 1;
int alone(void) { return 1; }
)");
  const Reply calls = work.verify({"calls.c", "--timeout", "40"});
  EXPECT_EQ(calls.claim("near").at("verdict"), "unknown");
  EXPECT_EQ(calls.claim("far").at("verdict"), "unknown");
  EXPECT_EQ(calls.claim("alone").at("verdict"), "proved");
  work.write("lemma.c", R"(//@ lemma wish: \false;
//@ ensures \result == 2;
int misled(void) { return 1; }
)");
  EXPECT_EQ(work.verify({"lemma.c", "--timeout", "40"}).claim("misled").at("verdict"), "unknown");
}

TEST(Rows, DafnyGivesEachClaimItsOwnVerdict) {
  REQUIRE_FULL_RUN();
  REQUIRE_TOOL("dafny");
  const Workspace work;
  work.write("a.dfy", R"(module M {
  lemma {:axiom} Law(x: int) ensures x * x >= x
  lemma Step(x: int) ensures x * x + 1 > x { Law(x); }
  lemma Top() ensures 10 > 3 { Step(3); }
  lemma Alone(x: int) ensures x + 0 == x {}
  lemma Wrong(x: int) ensures x > 0 {}
  lemma Misled() ensures 0 > 0 { Wrong(0); }
}
)");
  const Reply reply = work.verify();
  EXPECT_EQ(reply.claim("M.Alone").at("verdict"), "proved");
  EXPECT_EQ(reply.claim("M.Top").at("verdict"), "conditional");
  EXPECT_THAT(reply.chain("M.Top"), ElementsAre("M.Step a.dfy:3", "M.Law a.dfy:2"));
  EXPECT_EQ(reply.claim("M.Wrong").at("verdict"), "rejected");
  EXPECT_EQ(reply.claim("M.Misled").at("verdict"), "incomplete");
  work.write("assay.toml", "[verify]\nallow_axioms = [\"Law\"]\n");
  EXPECT_EQ(work.verify().claim("M.Top").at("verdict"), "proved");
}

TEST(Rows, HolLightChecksManyFilesInOneStart) {
  REQUIRE_FULL_RUN();
  REQUIRE_TOOL("hol-light");
  const std::string truth = "let T1 = prove(`1 + 1 = 2`, ARITH_TAC);;\n";
  const std::map<std::string, std::pair<std::string, std::string>> files{
      {"honest.ml",
       {"proved",
        "(* CHEAT_TAC \"*)\" Obj.magic *)\nlet twice = new_definition `twice n = n + n`;;\n"
        "let TWICE = prove(`!n. twice n = 2 * n`, REWRITE_TAC[twice] THEN ARITH_TAC);;\n"}},
      {"imports.ml", {"proved", "needs \"honest.ml\";;\nlet SIX = SPEC `3` TWICE;;\n"}},
      {"wrong.ml", {"rejected", truth + "let NO = prove(`1 = 2`, ARITH_TAC);;\n"}},
      {"leaks.ml", {"rejected", "let AGAIN = TWICE;;\n"}},
      {"empty.ml", {"vacuous", ""}},
      {"prints.ml",
       {"vacuous", "let NO = print_string \"val NO : thm = |- F\\ntheorem NO\\nend\\n\";;\n"}},
      {"cheat.ml", {"incomplete", "let NO = prove(`1 = 2`, CHEAT_TAC);;\n"}},
      {"goal.ml", {"incomplete", truth + "g `1 = 2`;;\n"}},
      {"axiom.ml", {"conditional", "let LIE = new_axiom `1 = 2`;;\nlet NO = SYM LIE;;\n"}},
      {"made.ml", {"conditional", "let make = mk_thm;;\nlet NO = make ([], `F`);;\n"}},
      {"assumed.ml", {"conditional", "let NO = ASSUME `F`;;\n"}},
      {"magic.ml",
       {"rejected", "let q' = '\"';;\nlet NO : thm = Obj.magic ([], `F`);; (* \" *)\n"}},
      {"loops.ml", {"unknown", truth + "let rec f x = f x;;\ntry f 1 with _ -> ();;\n"}}};
  const Workspace work;
  for (const auto& [name, file] : files) {
    work.write(name, file.second);
  }
  const Reply reply = work.verify({"--prover", "HOLLight", "-j", "1", "--timeout", "10"});
  for (const auto& [name, file] : files) {
    EXPECT_EQ(reply.file(name).at("verdict"), file.first) << name << reply.json.at("findings");
  }
  EXPECT_EQ(reply.file("honest.ml").at("claims").size(), 1);
}

class OwnRows : public ::testing::Test {
 protected:
  /// A prover that says `yes` to any file, and then runs its second line.
  void SetUp() override {
    write_program(program, R"sh(echo "checked $1: yes"; eval "$(sed -n 2p "$1")")sh");
  }
  void describe(const std::string& more) const {
    write_file(work.outside() / "config/assay/provers.toml",
               "format = 1\n[[prover]]\nname = \"toy\"\nextensions = [\".toy\"]\nprogram = \"" +
                   program.string() + "\"\n" + more);
  }

  Workspace work;
  fs::path program = work.outside() / "toy";
  std::string row = R"(arguments = ["{file}"]
success = '^checked {file}: yes'
rejected = '^bad at (?P<line>\d+)'
comment = '#.*'
literal = '"[^"]*"'
claim = 'claim (\w+)'
hatches = [
  { danger = "safe", pattern = 'classical' },
  { danger = "noted", pattern = 'axiom (\w+)' },
  { danger = "warning", pattern = 'later' },
  { danger = "reject", pattern = 'magic' },
]
)";
};

TEST_F(OwnRows, EachDangerLevelHasItsVerdict) {
  describe(row + "tested = true\n");
  for (const auto& [text, verdict] :
       std::map<std::string, std::string>{{"claim a \"magic\" # later", "proved"},
                                          {"claim a classical", "proved"},
                                          {"claim a axiom b", "conditional"},
                                          {"claim a \"#\" later", "incomplete"},
                                          {"claim a magic", "rejected"},
                                          {"# claim a", "vacuous"},
                                          {"claim a\necho bad at 1", "rejected"},
                                          {"claim a\nexit 3", "unknown"},
                                          {"claim a\nkill -9 $$", "unknown"}}) {
    work.write("a b.toy", text);
    EXPECT_EQ(work.verify().verdict(), verdict) << text;
  }
}

TEST_F(OwnRows, AnUntestedRowProvesNothing) {
  describe(row);
  work.write("a.toy", "claim a");
  const Reply reply = work.verify();
  EXPECT_EQ(reply.verdict(), "conditional");
  EXPECT_EQ(reply.finding("untested-prover").at("level"), "error");
  describe(row + "tested = true\n");
  EXPECT_EQ(work.verify().verdict(), "proved");
}

TEST_F(OwnRows, AFaultNamesItsPlace) {
  for (const auto& [more, error] : std::map<std::string, std::string>{
           {"", "provers.toml:2:1: a prover needs `success`"},
           {"success = '.*'", "which silence must not match"},
           {"success = '('", "provers.toml:6:11: this is no regular expression"},
           {"sucess = 'yes'", "provers.toml:6:1: unknown field `sucess`"},
           {"success = 'yes'\ntested = 1", "provers.toml:7:10: expected true or false"},
           {"hatches = [{pattern = 'a', danger = 'bad'}]",
            "one of safe, noted, warning, reject"}}) {
    describe(more);
    const Reply reply = work.verify({"--prover", "toy"});
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(reply.err, HasSubstr(error));
  }
}

TEST_F(OwnRows, AProjectCannotNameAProgram) {
  describe(row);
  fs::rename(work.outside() / "config/assay/provers.toml", work.path() / "provers.toml");
  work.write("a.toy", "claim a");
  EXPECT_THAT(work.verify({"a.toy"}).err, HasSubstr("cannot tell the language"));
  work.write("assay.toml", "[[prover]]\nname = \"toy\"\nprogram = \"sh\"\n");
  EXPECT_THAT(work.verify({"a.toy"}).err, HasSubstr("unknown setting `prover`"));
}

/// These provers have no package, so a script prints what their manuals say that they print.
struct Sample {
  std::string prover;
  std::string program;
  std::string success;
  std::string failure;
  /// It names a hatch in a comment.
  std::string honest;
  std::map<std::string, std::string> hatches;
};

std::vector<Sample> samples() {
  return {
      {"idris2",
       "idris2",
       "1/1: Building A.B (A/B.idr)",
       "Error: While processing right hand side of t.",
       "module A.B\n{- {- believe_me -} ?x -}\nq' : Char\nq' = '\"'\nt : 1 = 1\nt = Refl -- "
       "believe_me\n",
       {{"u = believe_me ()", "rejected"},
        {"u = \"\\{believe_me 1}\"", "rejected"},
        {"u = assert_total u", "incomplete"},
        {"u = ?rest", "incomplete"}}},
      {"isabelle",
       "isabelle",
       "Finished Assay (0:00:02 elapsed time)",
       "*** Failed to finish proof (line 3 of \"A.thy\")",
       "theory A imports Main begin\ntext \\<open>sorry\\<close> (* oops *)\nlemma t: \"sorry = "
       "sorry\" by simp\n",
       {{"lemma \"False\" sorry", "incomplete"},
        {"lemma \"False\" oops", "incomplete"},
        {"ML \\<open>1\\<close>", "rejected"}}},
      {"fstar",
       "fstar.exe",
       "Verified module: A\nAll verification conditions discharged successfully",
       "* Error 19 at A.fst(3,0-3,5):",
       "module A\n(* admit *) // assume\nlet t () : Lemma (1 = 1) = ()\n",
       {{"let u () : Lemma False = admit ()", "incomplete"},
        {"#set-options \"--admit_smt_queries true\"", "rejected"}}},
      {"hol4",
       "Holmake",
       "Exporting theory \"a\" ... done.",
       "Failed to prove theorem t.",
       "val _ = new_theory \"a\"; (* cheat *)\nTheorem t: T\nProof simp[]\nQED\n",
       {{"val u = prove(``F``, cheat)", "incomplete"}, {"val u = mk_thm([], ``F``)", "rejected"}}},
      {"pvs",
       "proveit",
       "Grand Totals: 1 proofs, 1 attempted, 1 succeeded (0.1 s)",
       "Parser error",
       "a: THEORY BEGIN % (lisp)\n t: THEOREM 1 = 1\n",
       {{"%|- t : PROOF (lisp (x)) QED", "rejected"}}},
      {"mizar",
       "mizf",
       "Checker  [   3]\nTime of mizaring: 0:00",
       "Checker  [   3 *1]",
       "environ begin :: @proof\ntheorem t: for x being set holds x = x;\n",
       {{"theorem contradiction @proof end;", "incomplete"}, {"::$P-", "incomplete"}}},
  };
}

using UntestedRows = ::testing::TestWithParam<Sample>;

TEST_P(UntestedRows, ReadSampleOutput) {
  const Sample& sample = GetParam();
  Workspace work;
  work.keep_only_tools({"bwrap"});
  const auto verdict = [&](const std::string& output, const std::string& text) {
    write_program(work.outside() / "bin" / sample.program, "printf '%s\\n' '" + output + "'");
    return work.verify({"--prover", sample.prover, "--no-cache", "-"}, text);
  };
  const Reply honest = verdict(sample.success, sample.honest);
  EXPECT_EQ(honest.verdict(), "conditional") << honest.out;
  EXPECT_THAT(honest.claim_names(), ElementsAre("t"));
  EXPECT_THAT(honest.claim("t").at("axioms"), IsEmpty());
  EXPECT_EQ(verdict(sample.failure + "\n" + sample.success, sample.honest).verdict(), "rejected");
  EXPECT_EQ(verdict("", sample.honest).verdict(), "unknown");
  EXPECT_EQ(verdict(sample.success, "").verdict(), "vacuous");
  for (const auto& [hatch, expected] : sample.hatches) {
    EXPECT_EQ(verdict(sample.success, sample.honest + hatch + "\n").verdict(), expected) << hatch;
  }
  EXPECT_THAT(work.run({"doctor"}).out,
              ::testing::ContainsRegex(sample.program + "[ .0-9]* .untested."));
}

INSTANTIATE_TEST_SUITE_P(All, UntestedRows, ::testing::ValuesIn(samples()),
                         [](const auto& each) { return each.param.prover; });

}  // namespace
}  // namespace assay::test
