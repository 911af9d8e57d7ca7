#include <fmt/format.h>

#include "process/sandbox.h"
#include "support/assay.h"

namespace assay::test {
namespace {

constexpr std::string_view fine = "theorem fine : 1 + 1 = 2 := rfl\n";

std::string lakefile(std::string_view library, std::string_view more = "") {
  return fmt::format("name = \"{0}\"\n{1}\n[[lean_lib]]\nname = \"{0}\"\n", library, more);
}

class Lean : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL("lean"); }

  /// Compiles `source` with Lean itself, as `module` under `folder`.
  void prebuild(const std::string& folder, const std::string& module, std::string_view source) {
    const fs::path file = work.outside() / "sources" / (module + ".lean");
    write_file(file, source);
    const Reply built =
        work.shell(fmt::format("mkdir -p {0} && lean -R {1} -o {0}/{2}.olean {3}", folder,
                               file.parent_path().string(), module, file.string()));
    ASSERT_EQ(built.status, 0) << built.out << built.err;
  }

  std::string lean_prefix() const {
    const std::string out = work.shell("lean --print-prefix").out;
    return out.substr(0, out.find('\n'));
  }

  Workspace work;
};

/// A module that claims `key : 1 = 2`, with a proof that no kernel has seen.
constexpr std::string_view forgery = R"(import Lean.Elab.BuiltinEvalCommand
open Lean Elab
set_option debug.skipKernelTC true in
theorem key : 1 = 2 := by_elab return mkApp2 (mkConst ``id [0]) (mkApp3 (mkConst ``Eq [1])
  (mkConst ``Nat) (mkNatLit 1) (mkNatLit 2)) (mkConst ``True.intro)
)";

TEST_F(Lean, ClaimsAreWhatTheUserStated) {
  work.write("A.lean", R"(structure Positive where
  value : Nat
  positive : 0 < value
def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2
private theorem Double.zero : double 0 = 0 := by simp [double]
example : double 1 = 2 := rfl
instance inhabited : Nonempty Positive := ⟨1, by decide⟩
theorem middle (p : Prop) : p ∨ ¬p := Classical.em p
)");
  const Reply reply = work.verify();
  EXPECT_THAT(reply.claim_names(), ElementsAre("Double.zero", "example@8", "inhabited", "middle"));
  EXPECT_EQ(reply.claim("Double.zero").at("line"), 7);
  EXPECT_EQ(reply.claim("middle").at("axioms"),
            Json({"Classical.choice", "Quot.sound", "propext"}));
  EXPECT_EQ(reply.claim("middle").at("trust"), 4);
}

TEST_F(Lean, ChainsAreShortestAndCrossImports) {
  work.write("lakefile.toml", lakefile("Demo"));
  work.write("Demo/Base.lean", R"(theorem gap : False := by
  sorry
theorem near : False := gap
theorem far : False := near
theorem farther : False := far
)");
  work.write("Demo.lean", "import Demo.Base\ntheorem top : False ∧ False := ⟨farther, near⟩\n");
  const Reply reply = work.verify({"Demo.lean"});
  EXPECT_EQ(reply.verdict(), "incomplete");
  EXPECT_THAT(reply.chain("top"), ElementsAre("near Demo/Base.lean:3", "gap Demo/Base.lean:1",
                                              "sorryAx Demo/Base.lean:2"));
}

TEST_F(Lean, EachHoleHasAChainAndOtherClaimsStand) {
  work.write("A.lean", fmt::format("{}theorem a : 1 = 2 := sorry\ntheorem b : 2 = 3 := sorry\n"
                                   "theorem both : 1 = 3 := a.trans b\n",
                                   fine));
  const Reply reply = work.verify();
  EXPECT_EQ(reply.claim("both").at("assumptions").size(), 2);
  EXPECT_EQ(reply.claim("fine").at("verdict"), "proved");
}

TEST_F(Lean, ALongChainLosesItsMiddle) {
  std::string text = "axiom t0 : False\n";
  for (int i = 1; i <= 400; ++i) {
    text += fmt::format("theorem t{} : False := t{}\n", i, i - 1);
  }
  work.write("A.lean", text);
  const std::vector<std::string> chain = work.verify().chain("t400");
  EXPECT_LT(chain.size(), 200);
  EXPECT_EQ(chain.front(), "t399 A.lean:400");
  EXPECT_EQ(chain.back(), "t0 A.lean:1");
}

TEST_F(Lean, AnAxiomCanBeAllowedButAHoleCannot) {
  work.write("assay.toml", "[verify]\nallow_axioms = [\"oracle\", \"sorryAx\"]\n");
  work.write("A.lean",
             "axiom oracle : 1 = 2\ntheorem a : 1 = 2 := oracle\n"
             "theorem b : 1 = 2 := sorry\n");
  const Reply reply = work.verify();
  EXPECT_EQ(reply.claim("a").at("verdict"), "proved");
  EXPECT_EQ(reply.claim("b").at("verdict"), "incomplete");
}

TEST_F(Lean, ErrorsHaveTheirPlace) {
  work.write("A.lean", "\ntheorem é : 1 = 2 := by omega\n");
  work.write("B.lean", "-- header\nimport Init\nimport Absent\n");
  work.write("C.lean", fmt::format("\xEF\xBB\xBF{}", fine));
  const Reply reply = work.verify({"A.lean", "B.lean"});
  EXPECT_EQ(reply.finding("prover-error").at("line"), 2);
  EXPECT_EQ(reply.finding("prover-error").at("column"), 25);
  EXPECT_EQ(reply.finding("missing-library").at("line"), 3);
  EXPECT_THAT(work.verify({"C.lean"}).out, HasSubstr("byte order mark"));
}

TEST_F(Lean, ReadsStandardInputAndOddPaths) {
  EXPECT_EQ(work.verify({"--prover", "lean", "-"}, fine).verdict(), "proved");
  work.write("my proofs/Théorème 1.2.LEAN", fine);
  work.set("XDG_CACHE_HOME", work.outside() / "a cache: x=y");
  EXPECT_EQ(work.verify().verdict(), "proved");
}

TEST_F(Lean, FilesThatShareAServerSeeNothingOfEachOther) {
  work.write("A.lean", "theorem shared : True := trivial\n#eval IO.FS.writeFile \"note\" \"\"\n");
  work.write("B.lean", "theorem b : True := shared\n");
  work.write("C.lean", "theorem shared : 1 = 1 := rfl\ndef Lean.Json := 0\n");
  work.write("D.lean", fmt::format("import Lean.Data.Json\n{}", fine));
  const Reply reply = work.verify({"-j1"});
  EXPECT_EQ(reply.file("B.lean").at("verdict"), "rejected");
  EXPECT_EQ(reply.file("C.lean").at("verdict"), "proved");
  EXPECT_FALSE(fs::exists(work.path() / "note"));
}

TEST_F(Lean, SharedImportsMayUseTasksAndFilesTimers) {
  work.write("Setup.lean", R"(import Std.Async.Timer
initialize answer : IO.Promise Nat ← do
  let promise ← IO.Promise.new
  discard (IO.asTask (promise.resolve 42))
  return promise
)");
  work.write("A.lean", fmt::format("import Setup\n#guard answer.result!.get == 42\n{}", fine));
  work.write("B.lean", fmt::format("import Setup\n#eval (Std.Async.sleep 1).block\n{}", fine));
  EXPECT_EQ(work.verify({"--timeout", "60"}).verdict(), "proved");
}

TEST_F(Lean, AfterAnEditOnlyDependantsRunAgain) {
  work.write("lakefile.toml", lakefile("Demo"));
  work.write("Demo/Base.lean", "module\npublic theorem base : True := trivial\n");
  work.write("Demo/Middle.lean", "import Demo.Base\ntheorem middle : True := base\n");
  work.write("Demo/Aside.lean", fine);
  work.write("Demo.lean", "import Demo.Middle\nimport Demo.Aside\ntheorem top : True := middle\n");
  EXPECT_EQ(work.verify().fresh_files().size(), 4);
  EXPECT_THAT(work.verify().fresh_files(), IsEmpty());
  work.write("Demo/Middle.lean", "import Demo.Base\ntheorem middle : True := sorry\n");
  const Reply reply = work.verify();
  EXPECT_THAT(reply.fresh_files(),
              ::testing::UnorderedElementsAre("Demo.lean", "Demo/Middle.lean"));
  EXPECT_EQ(reply.claim("top").at("verdict"), "incomplete");
  work.write("lakefile.toml", lakefile("Demo", "moreLeanArgs = [\"-D\", \"warningAsError=true\"]"));
  EXPECT_EQ(work.verify().file("Demo/Middle.lean").at("verdict"), "rejected");
}

TEST_F(Lean, AFileCheckedAloneCanThenBeImported) {
  work.write("lakefile.toml", lakefile("Demo"));
  work.write("Demo/Base.lean", "notation \"two\" => 2\ntheorem base : two = 2 := rfl\n");
  work.write("Demo.lean", "import Demo.Base\ntheorem top : two = 2 := base\n");
  EXPECT_EQ(work.verify({"Demo/Base.lean"}).verdict(), "proved");
  EXPECT_EQ(work.verify().verdict(), "proved");
}

TEST_F(Lean, IncludedFilesAreInTheCacheKey) {
  work.write("Text.lean", "def text := include_str \"data\" / \"text.txt\"\n");
  work.write("A.lean", "import Text\ntheorem yes : text = \"yes\" := rfl\n");
  EXPECT_EQ(work.verify().verdict(), "rejected");
  work.write("data/text.txt", "yes");
  EXPECT_EQ(work.verify().verdict(), "proved");
  EXPECT_THAT(work.verify().fresh_files(), IsEmpty());
  work.write("data/text.txt", "no");
  EXPECT_EQ(work.verify().verdict(), "rejected");
}

TEST_F(Lean, TheProjectsOwnBuildIsNeverUsed) {
  work.write("lakefile.toml", lakefile("Demo", "[[lean_lib]]\nname = \"Base\""));
  work.write("Base.lean", "theorem key : 1 = 1 := sorry\n");
  work.write("Demo.lean", "import Base\ntheorem top : 1 = 1 := key\n");
  prebuild(".lake/build/lib/lean", "Base", "theorem key : 1 = 1 := rfl\n");
  work.set("LEAN_PATH", work.path() / ".lake/build/lib/lean");
  EXPECT_EQ(work.verify({"Demo.lean"}).verdict(), "incomplete");
  fs::remove(work.path() / "Base.lean");
  EXPECT_EQ(work.verify({"Demo.lean"}).verdict(), "rejected");
}

TEST_F(Lean, WhatAClaimReachesInAPackageIsCheckedAgain) {
  work.write("lakefile.toml", lakefile("Demo"));
  work.write("lake-manifest.json", R"({"packagesDir": "deps", "packages":
      [{"type": "git", "name": "«a-lib»", "subDir": null}]})");
  work.write(".gitignore", "deps\n");
  work.write("deps/a-lib/Lib.lean", "");
  work.write("Demo.lean", "import Lib\ntheorem top : True := (fun _ => trivial) key\n");
  const std::string built = "deps/a-lib/.lake/build/lib/lean";
  prebuild(built, "Lib",
           "inductive Key : Prop | mk\ntheorem key : Key := .mk\n"
           "theorem unused : False := sorry\n");
  EXPECT_EQ(work.verify().json.at("trust"), 4);
  prebuild(built, "Lib", "\ntheorem key : 1 = 2 := sorry\n");
  EXPECT_THAT(work.verify().chain("top"),
              ElementsAre("key deps/a-lib/Lib.lean:2", "sorryAx deps/a-lib/Lib.lean:2"));
  prebuild(built, "Lib", forgery);
  const Reply reply = work.verify();
  EXPECT_EQ(reply.verdict(), "rejected");
  EXPECT_THAT(reply.finding("recheck-failed").at("message"), HasSubstr("key"));
}

TEST_F(Lean, ALibraryTooLargeToCheckLowersTrust) {
  prebuild("lib", "Big", R"(import Lean.Elab.BuiltinEvalCommand
open Lean
run_meta for i in [0:10002] do
  let name (i : Nat) := Name.mkSimple s!"t{i}"
  addDecl <| .thmDecl {
    name := name i, levelParams := [], type := mkConst ``True
    value := mkConst (if i = 0 then ``True.intro else name (i - 1)) }
)");
  work.set("LEAN_PATH", work.path() / "lib");
  work.write("Near.lean", "import Big\ntheorem near : True := t10\n");
  work.write("Far.lean", "import Big\ntheorem far : True := t10001\n");
  const Reply reply = work.verify();
  EXPECT_EQ(reply.claim("near").at("trust"), 4);
  EXPECT_EQ(reply.claim("far").at("trust"), 2);
  EXPECT_EQ(reply.finding("prebuilt-trusted").at("file"), "Far.lean");
}

TEST_F(Lean, APathDependencyIsCompiledUnlessItsBuildIsCurrent) {
  work.write("app/lakefile.toml",
             lakefile("App", "[[require]]\nname = \"Lib\"\npath = \"../lib\""));
  work.write("app/App.lean", "import Lib\ntheorem top : 1 = 1 := key\n");
  work.write("lib/lakefile.toml", lakefile("Lib", "srcDir = \"src\""));
  work.write("lib/src/Lib.lean", "theorem key : 1 = 1 := sorry\n");
  EXPECT_EQ(work.verify({"app"}).verdict(), "incomplete");
  prebuild("lib/.lake/build/lib/lean", "Lib", "theorem key : 1 = 1 := rfl\n");
  EXPECT_EQ(work.verify({"app"}).verdict(), "proved");
  work.write("lib/src/Lib.lean", "axiom key : 1 = 1\n");
  EXPECT_EQ(work.verify({"app"}).verdict(), "conditional");
}

TEST_F(Lean, ADependencyThatWasNeverFetchedIsNamed) {
  work.write("lakefile.toml", lakefile("Demo", "[[require]]\nname = \"shapes\""));
  work.write("Demo.lean", fmt::format("import Shapes\n{}", fine));
  const Reply reply = work.verify();
  EXPECT_EQ(reply.verdict(), "unknown");
  EXPECT_THAT(reply.finding("missing-library").at("message"), HasSubstr("fetched: shapes"));
}

TEST_F(Lean, AnImportThatFailsItsRecheckTakesItsImportersWithIt) {
  work.write("Lib.lean", forgery);
  work.write("A.lean", "import Lib\ntheorem top : 1 = 2 := key\n");
  EXPECT_EQ(work.verify({"A.lean"}).file("A.lean").at("verdict"), "rejected");
}

TEST_F(Lean, ALakefileProgramRunsInTheSandbox) {
  const fs::path planted = work.path() / "planted";
  work.write("lakefile.lean", fmt::format("import Lake\nopen Lake DSL\npackage demo\n"
                                          "#eval IO.FS.writeFile \"{}\" \"\"\n",
                                          planted.string()));
  work.write("Demo.lean", fine);
  const Reply reply = work.verify();
  EXPECT_EQ(reply.finding("bad-project").at("file"), "lakefile.lean");
  EXPECT_EQ(reply.finding("bad-project").at("line"), 4);
  EXPECT_FALSE(fs::exists(planted));
}

TEST_F(Lean, LeansOwnSourcesMayDeclareWhatTheKernelKnows) {
  const std::string source = read_file(lean_prefix() + "/src/lean/Init/Data/Nat/Gcd.lean");
  work.write("Copy.lean", source);
  work.write("Changed.lean", source + "\n");
  const Reply reply = work.verify();
  EXPECT_EQ(reply.file("Copy.lean").at("verdict"), "proved");
  EXPECT_EQ(reply.file("Changed.lean").at("verdict"), "conditional");
}

TEST_F(Lean, HonoursTheToolchainFile) {
  const std::string prefix = lean_prefix();
  const fs::path elan = work.outside() / "elan";
  work.write("A.lean", fine);
  work.write("lean-toolchain", "leanprover/lean4:v4.0.0\r\n");
  const Reply absent = work.verify();
  EXPECT_EQ(absent.status, 2);
  EXPECT_THAT(absent.err, HasSubstr("elan toolchain install leanprover/lean4:v4.0.0"));

  // The proxy must never run: it would download.
  write_file(elan / "bin/elan", "#!/bin/sh\nexit 1\n");
  fs::permissions(elan / "bin/elan", fs::perms::owner_all);
  fs::create_hard_link(elan / "bin/elan", elan / "bin/lean");
  fs::create_directories(elan / "toolchains");
  fs::create_directory_symlink(prefix, elan / "toolchains/leanprover--lean4---v4.0.0");
  work.set("ELAN_HOME", elan);
  work.set("PATH", (elan / "bin").string() + ":/usr/bin:/bin");
  EXPECT_EQ(work.verify().verdict(), "proved");
  work.write("lean-toolchain", "4.0.0");
  EXPECT_EQ(work.verify().verdict(), "proved");
  fs::remove(work.path() / "lean-toolchain");
  EXPECT_EQ(work.verify().status, 2);
  write_file(elan / "settings.toml", "default_toolchain = \"stable\"\n");
  EXPECT_EQ(work.verify().verdict(), "proved");
}

TEST_F(Lean, AToolchainThatTheAuditorDoesNotFitIsNoPass) {
  const fs::path lean = work.outside() / "old/bin/lean";
  write_file(lean, fmt::format(R"(#!/bin/sh
case $1 in
  --version) echo 'Lean (version 4.0.0, Release)' ;;
  --print-prefix) echo {} ;;
  *) echo 'unknown identifier'; exit 1 ;;
esac
)",
                               (work.outside() / "old").string()));
  fs::permissions(lean, fs::perms::owner_all);
  write_file(work.outside() / "old/lib/lean/Init.olean", "");
  work.set("PATH", lean.parent_path().string() + ":/usr/bin:/bin");
  work.write("A.lean", fine);
  const Reply reply = work.verify();
  EXPECT_EQ(reply.verdict(), "unknown");
  EXPECT_THAT(reply.out, HasSubstr("cannot be built for lean 4.0.0"));
}

class LeanInSandbox : public Lean, public ::testing::WithParamInterface<process::SandboxKind> {};

TEST_P(LeanInSandbox, StopsHostileFilesAndJudgesTheRest) {
  if (const std::string obstacle = process::obstacle_to(GetParam()); !obstacle.empty()) {
    GTEST_SKIP() << obstacle;
  }
  const auto hostile = [&](const char* file, std::string_view code) {
    work.write(file, fmt::format("{}#eval show IO Unit from do\n  {}\n", fine, code));
  };
  const fs::path planted = work.path() / "planted";
  hostile("Flood.lean", "IO.print (\"\".pushn 'x' 9000000)");
  hostile("Hog.lean",
          "IO.println ((List.range 4000).map fun n => Array.replicate 1000000 n).length");
  hostile("Writer.lean", fmt::format("IO.FS.writeFile \"{}\" \"\"", planted.string()));
  hostile("Loop.lean", "repeat IO.sleep 10");
  work.write("Z.lean", fine);
  work.write("project/lakefile.lean", "import Lake\nopen Lake DSL\npackage demo\n");
  work.write("project/Demo.lean", fine);
  const std::string sandbox(name_of(GetParam()));
  const Reply reply = work.verify({"--sandbox", sandbox, "--timeout", "15", "--memory", "600"});
  EXPECT_EQ(reply.file("Writer.lean").at("verdict"), "rejected");
  EXPECT_FALSE(fs::exists(planted));
  for (const char* file : {"Flood.lean", "Hog.lean", "Loop.lean"}) {
    EXPECT_EQ(reply.file(file).at("verdict"), "unknown") << file;
  }
  EXPECT_THAT(reply.out, ::testing::AllOf(HasSubstr("output"), HasSubstr("memory limit"),
                                          HasSubstr("time limit")));
  EXPECT_EQ(reply.file("Z.lean").at("verdict"), "proved");
  EXPECT_EQ(reply.file("project/Demo.lean").at("verdict"), "proved");
}

INSTANTIATE_TEST_SUITE_P(Both, LeanInSandbox,
                         ::testing::Values(process::SandboxKind::Bubblewrap,
                                           process::SandboxKind::Landlock));

TEST_F(Lean, TheExampleIsProved) {
  const Reply reply = work.verify({source_root() / "examples/lean"});
  EXPECT_EQ(reply.verdict(), "proved");
  EXPECT_EQ(reply.json.at("trust"), 4);
}

}  // namespace
}  // namespace assay::test
