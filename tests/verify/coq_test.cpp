#include <fmt/format.h>

#include "base/text.h"
#include "process/tool.h"
#include "support/each_sandbox.h"
#include "support/samples.h"

namespace assay::test {
namespace {

/// Top rests on a hole and on an axiom, through two imports.
void write_project(const Workspace& work) {
  work.write("_CoqProject", "-Q theories Demo\n");
  work.write("theories/Base.v", R"(Axiom oracle : 1 = 2.
Lemma gap : False.
Admitted.
Lemma near : False. exact gap. Qed.
Lemma far : False. exact near. Qed.
)");
  work.write("theories/Deep/Middle.v", R"(From Demo Require Export Base.
Module Inner.
  Lemma step : False. exact near. Qed.
End Inner.
)");
  work.write("theories/Top.v", R"(From Demo Require Import Middle.
Theorem top : False. exact Inner.step. Qed.
Theorem both : False /\ False. exact (conj far near). Qed.
Theorem told : 1 = 2. exact oracle. Qed.
Theorem clean : 1 = 1. reflexivity. Qed.
)");
  work.write("theories/Aside.v", proved_coq);
}

class Coq : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL("coqc"); }

  /// Compiles `source` with Coq itself, and leaves only `folder`/`name`.vo.
  void prebuild(std::string_view folder, std::string_view logical, std::string_view name,
                std::string_view source) const {
    work.write(fmt::format("{}/{}.v", folder, name), source);
    const Reply built = work.shell(
        fmt::format("cd {0} && coqc -noglob -Q . {1} {2}.v && rm {2}.v", folder, logical, name));
    ASSERT_EQ(built.status, 0) << built.err;
  }

  Workspace work;
};

/// With the helpers of runtime/coq, which need this version and its OCaml libraries.
class CoqWithHelpers : public Coq {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("coqc");
    REQUIRE_TOOL("ocamlfind");
    if (work.shell("coqc -print-version | grep '^8.16'").status != 0) {
      GTEST_SKIP() << "the helpers are for Coq 8.16";
    }
  }

  /// From now on only a fork server can compile.
  void disable_coqc() {
    const fs::path real = process::find_tool("coqc").value_or(process::Tool{}).program;
    work.keep_only_tools({"coqchk", "coqtop", "ocamlfind", "bwrap"});
    write_file(work.outside() / "bin/coqc",
               fmt::format("#!/bin/sh\ncase $1 in -where | -print-version) exec {} $1 ;; esac\n"
                           "exit 9\n",
                           real.string()));
    fs::permissions(work.outside() / "bin/coqc", fs::perms::owner_all);
  }

  void expect_same_alone(const Reply& together, const std::string& file) const {
    const Reply alone = work.verify({"--no-cache", file});
    EXPECT_EQ(together.file(file).at("verdict"), alone.verdict()) << file;
    EXPECT_EQ(together.file(file).at("claims"), alone.file(file).at("claims")) << file;
    for (const Json& finding : alone.json.at("findings")) {
      EXPECT_THAT(together.json.at("findings"), ::testing::Contains(finding)) << file;
    }
  }
};

TEST_F(CoqWithHelpers, ChainsAreShortestAndCrossImports) {
  write_project(work);
  const Reply reply = work.verify();
  EXPECT_THAT(reply.chain("top"),
              ElementsAre("Demo.Deep.Middle.Inner.step theories/Deep/Middle.v:3",
                          "Demo.Base.near theories/Base.v:4", "Demo.Base.gap theories/Base.v:2"));
  EXPECT_THAT(reply.chain("both"),
              ElementsAre("Demo.Base.near theories/Base.v:4", "Demo.Base.gap theories/Base.v:2"));
  EXPECT_THAT(reply.chain("told"), ElementsAre("Demo.Base.oracle theories/Base.v:1"));
  EXPECT_EQ(reply.claim("top").at("verdict"), "incomplete");
  EXPECT_EQ(reply.claim("told").at("verdict"), "conditional");
  EXPECT_EQ(reply.claim("clean").at("trust"), 4);
}

TEST_F(Coq, AnAxiomCanBeAllowedButAHoleCannot) {
  write_project(work);
  const auto allowing = [&](std::string_view names) {
    work.write("assay.toml", fmt::format("[verify]\nallow_axioms = [{}]\n", names));
    return work.verify({"theories/Top.v"});
  };
  const Reply reply = allowing(R"("oracle", "gap", "Demo.Base.gap")");
  EXPECT_EQ(reply.claim("told").at("verdict"), "proved");
  EXPECT_EQ(reply.claim("told").at("axioms"), Json({"Demo.Base.oracle"}));
  EXPECT_EQ(reply.claim("top").at("verdict"), "incomplete");
  EXPECT_EQ(reply.finding("allowed-axiom").at("message"), "the axiom oracle is allowed");
  EXPECT_EQ(allowing(R"("Demo.Base.oracle")").claim("told").at("verdict"), "proved");
  EXPECT_EQ(allowing(R"("", "racle", "Other.oracle", "Demo.Base")").claim("told").at("verdict"),
            "conditional");
}

TEST_F(Coq, NoAllowanceCoversAHoleInDisguiseOrADisabledCheck) {
  work.write("assay.toml", "[verify]\nallow_axioms = [\"gap\", \"spin\", \"proof_admitted\"]\n");
  work.write("Twins.v", R"(Module A. Axiom gap : False. End A.
Module Type S. Lemma gap : False. Admitted. End S.
Module B. Include S. End B.
Lemma included : False. exact B.gap. Qed.
Require Import Coq.Compat.AdmitAxiom.
Lemma old : False. admit. Qed.
Unset Guard Checking.
Fixpoint spin (n : nat) : False := spin n.
Set Guard Checking.
Lemma spun : False. exact (spin 0). Qed.
)");
  const Reply reply = work.verify();
  EXPECT_EQ(reply.claim("included").at("verdict"), "incomplete");
  EXPECT_EQ(reply.claim("old").at("verdict"), "incomplete");
  EXPECT_EQ(reply.claim("spun").at("verdict"), "conditional");
}

TEST_F(Coq, AfterAnEditOnlyDependantsRunAgain) {
  write_project(work);
  EXPECT_EQ(work.verify().fresh_files().size(), 4);
  EXPECT_THAT(work.verify().fresh_files(), IsEmpty());
  work.write("theories/Deep/Middle.v",
             "From Demo Require Export Base.\nModule Inner. Axiom step : False. End Inner.\n");
  const Reply reply = work.verify();
  EXPECT_THAT(reply.fresh_files(), ElementsAre("theories/Deep/Middle.v", "theories/Top.v"));
  EXPECT_EQ(reply.claim("top").at("verdict"), "conditional");
  work.write("_CoqProject", "-Q theories Demo -arg -type-in-type\n");
  EXPECT_EQ(work.verify().claim("fine").at("verdict"), "conditional");
}

TEST_F(Coq, ABrokenFileThatTheProjectDoesNotListSaysHowToLeaveItOut) {
  work.write("_CoqProject", "-Q . Demo\nKept.v\n");
  work.write("Kept.v", proved_coq);
  work.write("Old.v", "Check absent.\n");
  EXPECT_THAT(work.verify().finding("prover-error").at("next_step"), HasSubstr("`exclude`"));
  work.write("assay.toml", "exclude = [\"Old.v\"]\n");
  EXPECT_EQ(work.verify().verdict(), "proved");
  work.write("Kept.v", "Check absent.\n");
  EXPECT_EQ(work.verify().finding("prover-error").at("next_step"), "");
}

TEST_F(Coq, ALoadedFileIsInTheCacheKey) {
  work.write("A.v", "Load Part.\n");
  work.write("Part.v", proved_coq);
  EXPECT_EQ(work.verify({"A.v"}).verdict(), "proved");
  work.write("Part.v", "Theorem fine : True. Admitted.\n");
  EXPECT_EQ(work.verify({"A.v"}).verdict(), "incomplete");
}

TEST_F(Coq, ABrokenImportIsNamedByItsImporters) {
  write_project(work);
  work.write("theories/Base.v", "\nCheck absent.\n");
  const Reply reply = work.verify();
  EXPECT_EQ(reply.file("theories/Top.v").at("verdict"), "rejected");
  EXPECT_EQ(reply.file("theories/Aside.v").at("verdict"), "proved");
  EXPECT_EQ(reply.finding("import-failed").at("file"), "theories/Base.v");
  EXPECT_EQ(reply.finding("import-failed").at("line"), 2);
}

TEST_F(Coq, RunningShortIsNoRejection) {
  work.write("A.v", "Timeout 1 Check ltac:(do 999999999 do 999999999 idtac).\n");
  const Reply reply = work.verify();
  EXPECT_EQ(reply.verdict(), "unknown");
  EXPECT_EQ(reply.finding("limit").at("message"), "Timeout!");
}

TEST_F(Coq, AProofMayUseWorkers) {
  work.write("A.v", "Lemma both : True /\\ True. split. par: exact I. Qed.\n");
  EXPECT_EQ(work.verify().verdict(), "proved");
}

TEST_F(Coq, APrebuiltLibraryIsAuditedAndInTheCacheKey) {
  work.write("app/_CoqProject", "-Q ../lib Lib\n-Q . App\n");
  work.write("app/A.v", "From Lib Require Import Key.\nTheorem top : 1 = 1. exact key. Qed.\n");
  prebuild("lib", "Lib", "Key", "Lemma key : 1 = 1. reflexivity. Qed.\nAxiom unused : False.\n");
  EXPECT_EQ(work.verify({"app"}).json.at("trust"), 4);
  EXPECT_THAT(work.verify({"app"}).fresh_files(), IsEmpty());
  const std::string admitted = "\nLemma key : 1 = 1. Admitted.\n";
  prebuild("lib", "Lib", "Key", admitted);
  EXPECT_EQ(work.verify({"app"}).claim("top").at("axioms"), Json({"Lib.Key.key"}));
  work.write("lib/Key.v", admitted);
  const Reply reply = work.verify({"app"});
  EXPECT_EQ(reply.verdict(), "incomplete");
  EXPECT_THAT(reply.chain("top"), ElementsAre("Lib.Key.key ../lib/Key.v:2"));
  work.write("lib/Key.vo", "not a library");
  EXPECT_EQ(work.verify({"app"}).verdict(), "rejected");
}

TEST_F(Coq, APrebuiltLibraryThatNoKernelHasSeenIsRefused) {
  work.write("_CoqProject", "-Q lib Lib\n-Q src App\n");
  work.write("src/A.v", "From Lib Require Import Key.\nTheorem top : False. exact key. Qed.\n");
  work.write("lib/Key.v", "Lemma key : False. Proof. exact I. Qed.\n");
  ASSERT_EQ(
      work.shell("cd lib && coqc -vos -Q . Lib Key.v && mv Key.vos Key.vo && rm Key.v").status, 0);
  EXPECT_THAT(work.verify().verdict(), ::testing::AnyOf("rejected", "unknown"));
}

TEST_F(Coq, AnInstalledLibraryIsFoundThroughCoqpath) {
  work.write("app/A.v", "From Lib Require Import Key.\nTheorem top : 1 = 1. exact key. Qed.\n");
  work.set("COQPATH", work.path() / "installed");
  EXPECT_EQ(work.verify({"app"}).verdict(), "rejected");
  prebuild("installed/Lib", "Lib", "Key", "Lemma key : 1 = 1. reflexivity. Qed.\n");
  EXPECT_EQ(work.verify({"app"}).verdict(), "proved");
  prebuild("installed/Lib", "Lib", "Key", "Axiom key : 1 = 1.\n");
  EXPECT_EQ(work.verify({"app"}).verdict(), "conditional");
}

TEST_F(Coq, TheProjectsOwnBuildIsNeverUsed) {
  work.write("_CoqProject", "-R . Demo\n");
  prebuild(".", "Demo", "Key", "Lemma key : 1 = 1. reflexivity. Qed.\n");
  work.write("Key.v", "Lemma key : 1 = 1. Admitted.\n");
  work.write("A.v", "Require Import Key.\nTheorem top : 1 = 1. exact key. Qed.\n");
  EXPECT_EQ(work.verify({"A.v"}).verdict(), "incomplete");
}

TEST_F(Coq, ReadsFilesAsEditorsSaveThem) {
  work.write("my proofs/_CoqProject", "\xEF\xBB\xBF# Windows\r\n-R \"thé ories\" Demo \r\n\r\n");
  work.write("my proofs/thé ories/Base.v", "\xEF\xBB\xBFLemma gap : False.\r\nAdmitted.\r\n");
  work.write("my proofs/thé ories/Top (1).V",
             "\r\nRequire Import Base. \r\nLemma top : False.\r\nexact gap.\r\nQed.");
  EXPECT_THAT(work.verify().chain("top"),
              ElementsAre("Demo.Base.gap my proofs/thé ories/Base.v:1"));
}

TEST_F(Coq, AnAdmittedMorphismHasItsLine) {
  work.write("A.v", R"(Require Import Setoid.
Add Parametric Morphism : S with signature le ==> eq as step. Admitted.
)");
  EXPECT_THAT(work.verify().chain("step"), ElementsAre("step_Proper A.v:2"));
}

TEST_F(Coq, AProjectCommentEndsAtAnyLineEnd) {
  work.write("_CoqProject", "# Old line ends\r-Q . Demo\r");
  work.write("Base.v", proved_coq);
  work.write("Top.v", "From Demo Require Base.");
  EXPECT_EQ(work.verify().verdict(), "proved");
}

TEST_F(CoqWithHelpers, AnAssumedProofWithinDataIsReported) {
  work.write("A.v", R"(Axiom any : forall A, A.
Record commutative := { op : nat -> nat -> nat; law : forall a b, op a b = op b a }.
Definition minus : commutative := {| op := Nat.sub; law := any _ |}.
Definition below (n : nat) := {m | m < n}.
Definition smaller n : option (below n) := Some (any _).
Parameter nothing : Empty_set.
Definition decide (P : Prop) : {P} + {~ P} := match nothing with end.
Parameter size : nat.
Definition sizes := (size :: nil)%list.
Definition honest : below 1 := exist _ 0 (le_n 1).
Theorem fine : 1 = 1. Proof. reflexivity. Qed.
)");
  const Reply reply = work.verify();
  EXPECT_THAT(reply.claim_names(), ElementsAre("minus", "smaller", "decide", "fine"));
  EXPECT_EQ(reply.claim("minus").at("verdict"), "conditional");
}

TEST_F(Coq, DefinitionsAreNotBlamedWhenTheTheoremsFailToCompile) {
  work.write("Base.v", "Definition two := 2.");
  work.write("Top.v", "Require Import Base.\nLemma wrong : two = 3. reflexivity. Qed.");
  const Reply reply = work.verify();
  EXPECT_EQ(reply.verdict(), "rejected");
  EXPECT_EQ(reply.json.at("findings").size(), 1U) << reply.out;
}

TEST_F(CoqWithHelpers, ServedTricksKeepTheirVerdicts) {
  const fs::path tricks = source_root() / "tests/cases/tricks/coq";
  const Reply reply = work.verify({tricks});
  const std::string table = read_file(tricks / "expected.tsv");
  for (const std::string_view line : split_lines(table)) {
    if (const auto cells = split(line, "\t"); cells.at(0).ends_with(".v")) {
      EXPECT_THAT(split(cells.at(2), "|"),
                  ::testing::Contains(reply.file(cells[0]).at("verdict").get<std::string>()))
          << line;
    }
  }
}

TEST_F(CoqWithHelpers, AServedFileGetsWhatItWouldAlone) {
  const std::map<std::string, std::string> bodies{
      {"Defines.v",
       "Definition T := Type.\nLtac go := exact I.\nLemma a : Defines.T = T. auto. Qed."},
      {"Imports.v",
       "Require Import Defines.\nLemma b : True /\\ T = T. split; [go | apply a]. Qed."},
      {"Stranger.v", "Lemma c : True. go. Qed."},
      {"Plugin.v", "Require Import Lia.\nLemma d n : n < n + 1. lia. Qed."},
      {"Nested.v", "Lemma e : True.\n  Lemma f : True."},
      {"Open.v", "Section S.\nLemma g : True. auto. Qed."},
      {"Pending.v", "Lemma h : False."},
      {"Undone.v", "Lemma i : True. auto. Undo. Admitted."},
      {"Syntax.v", "Lemma j : True. auto Qed )."}};
  for (const auto& [file, body] : bodies) {
    work.write(file, fmt::format("(* {} *)\nRequire Import Bool.\n{}\n", file, body));
  }
  const Reply together = work.verify({"--no-cache"});
  EXPECT_EQ(together.claim("b").at("trust"), 4);
  for (const auto& [file, body] : bodies) {
    expect_same_alone(together, file);
  }
}

TEST_F(CoqWithHelpers, AServerFindsWhatWasCompiledAfterItStarted) {
  disable_coqc();
  work.write("_CoqProject", "-R . Demo\n");
  work.write("F0.v", proved_coq);
  for (int n = 1; n <= 5; ++n) {
    work.write(fmt::format("F{}.v", n), fmt::format("Require Import F0.\nRequire Import F{}.\n"
                                                    "Lemma fine : True. exact fine. Qed.\n",
                                                    n - 1));
  }
  EXPECT_EQ(work.verify({"-j1"}).verdict(), "proved");
  EXPECT_EQ(work.verify({"--no-cache", "F0.v"}).verdict(), "unknown");
}

TEST_F(CoqWithHelpers, AProjectsLibraryShadowsTheStandardOneInAServerToo) {
  work.write("_CoqProject", "-R . Demo\n");
  work.write("Bool.v", "Require Import Bool.\nLemma orb_diag b : orb b b = b. Admitted.\n");
  for (const char* file : {"A.v", "B.v", "C.v", "D.v"}) {
    work.write(file, "Require Import Bool.\nLemma top b : orb b b = b. apply orb_diag. Qed.\n");
  }
  const Reply reply = work.verify({"-j1"});
  EXPECT_EQ(reply.file("A.v").at("verdict"), "incomplete");
  expect_same_alone(reply, "A.v");
}

TEST_F(CoqWithHelpers, ASharedHeaderThatFailsIsBlamedOnEachFile) {
  for (const char* file : {"A.v", "B.v", "C.v", "D.v"}) {
    work.write(file, "\n\nRequire Import Absent.\n");
  }
  const Reply reply = work.verify();
  EXPECT_EQ(reply.finding("prover-error").at("line"), 3);
  expect_same_alone(reply, "D.v");
}

TEST_F(Coq, ThePortableAuditTracesHolesAndAxioms) {
  work.keep_only_tools({"coqc", "bwrap"});
  write_project(work);
  const Reply reply = work.verify({"theories/Top.v"});
  EXPECT_EQ(reply.claim("top").at("verdict"), "incomplete");
  EXPECT_THAT(reply.chain("top"), ElementsAre("Demo.Base.gap Base.v:2"));
  EXPECT_EQ(reply.claim("told").at("verdict"), "conditional");
  EXPECT_EQ(reply.claim("clean").at("trust"), 4);
}

TEST_F(Coq, ThePortableAuditPassesNothingThatItCannotSee) {
  work.keep_only_tools({"coqc", "bwrap"});
  const std::map<std::string, std::string> verdicts{
      {"functor_only.v", "unknown"},      {"sealed_honest.v", "unknown"},
      {"sealed.v", "incomplete"},         {"forged_output.v", "incomplete"},
      {"false_classic.v", "conditional"}, {"positivity.v", "conditional"},
      {"classical.v", "proved"}};
  for (const auto& [file, verdict] : verdicts) {
    fs::copy(source_root() / "tests/cases/tricks/coq" / file, work.path());
  }
  work.write("Inside.v", fmt::format("Module Type S. End S.\nModule F (X : S).\n"
                                     "Definition gap : False. Admitted.\nEnd F.\n{}",
                                     proved_coq));
  const Reply reply = work.verify();
  for (const auto& [file, verdict] : verdicts) {
    EXPECT_EQ(reply.file(file).at("verdict"), verdict) << file;
  }
  EXPECT_EQ(reply.file("Inside.v").at("verdict"), "incomplete");
}

class CoqInSandbox : public EachSandbox {
 protected:
  /// Alone, the file goes to coqc. Beside three more, it goes to a server that they then need.
  void expect_stopped(std::string_view code, std::vector<std::string> flags,
                      std::string_view verdict, std::string_view cause) const {
    work.write("A.v", fmt::format("{}{}\n", proved_coq, code));
    for (const char* file : {"B.v", "C.v", "D.v"}) {
      work.write(file, proved_coq);
    }
    flags.insert(flags.end(), {"--no-cache", "--sandbox", std::string(name_of(GetParam()))});
    const Reply together = work.verify(flags);
    flags.emplace_back("A.v");
    for (const Reply& reply : {together, work.verify(flags)}) {
      EXPECT_EQ(reply.file("A.v").at("verdict"), verdict);
      EXPECT_THAT(reply.json.at("findings").at(0).at("message"), HasSubstr(cause));
    }
    EXPECT_EQ(together.json.at("findings").size(), 1) << together.json.at("findings");
    EXPECT_EQ(together.file("D.v").at("verdict"), "proved");
  }

  Workspace work;
};

TEST_P(CoqInSandbox, StopsALoop) {
  REQUIRE_TOOL("coqc");
  expect_stopped(looping_coq, {"--timeout", "4"}, "unknown", "time limit of 4 s");
}

TEST_P(CoqInSandbox, StopsAHog) {
  REQUIRE_TOOL("coqc");
  expect_stopped(R"(Inductive tree := leaf | fork (a b : tree).
Fixpoint grow n := match n with 0 => leaf | S m => fork (grow m) (grow m) end.
Eval vm_compute in grow 40.)",
                 {"--memory", "700"}, "unknown", "memory limit of 700 MiB");
}

TEST_P(CoqInSandbox, StopsAFlood) {
  REQUIRE_TOOL("coqc");
  expect_stopped(fmt::format("Goal True. do 999999 idtac \"{}\".", std::string(50'000, 'x')), {},
                 "unknown", "output limit");
}

TEST_P(CoqInSandbox, StopsAWriteOutside) {
  REQUIRE_TOOL("coqc");
  expect_stopped(fmt::format("Redirect \"{}/planted\" Check 0.", work.path().string()), {},
                 "rejected", "planted");
  EXPECT_FALSE(fs::exists(work.path() / "planted.out"));
}

INSTANTIATE_TEST_SUITE_P(In, CoqInSandbox, EachSandbox::kinds(), EachSandbox::name);

}  // namespace
}  // namespace assay::test
