#include <fmt/format.h>

#include "support/assay.h"

namespace assay::test {
namespace {

using ::testing::UnorderedElementsAre;

/// The body starts on line 4.
std::string module(std::string_view name, std::string_view body) {
  return fmt::format(
      "module {} where\nopen import Agda.Builtin.Equality\nopen import Agda.Builtin.Nat\n{}", name,
      body);
}

constexpr std::string_view honest = "fine : 1 ≡ 1\nfine = refl\n";
constexpr std::string_view assumed = "postulate wrong : 0 ≡ 1\nlemma : 0 ≡ 1\nlemma = wrong\n";

class Agda : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("agda");
    workspace.set("AGDA_DIR", (workspace.path() / "settings").string());
    workspace.write("settings/libraries", "");
  }
  Workspace workspace;
};

TEST_F(Agda, NamesAndPlacesEachTypedDefinition) {
  workspace.write("A.agda", module("A", R"(module Inner (n : Nat) where
  private
    one two : n ≡ n
    one = refl
    two = local where
      local : n ≡ n
      local = refl
record Pair : Set where
  field first : Nat
  same : first ≡ first
  same = refl
variable m : Nat
_ : 2 ≡ 2
_ = refl
)"));
  const Reply reply = workspace.verify();
  EXPECT_THAT(reply.claim_names(), ElementsAre("Inner.one", "Inner.two", "Pair.same", "_"));
  EXPECT_EQ(reply.claim("Inner.two").at("line"), 6);
  EXPECT_EQ(reply.claim("Inner.two").at("column"), 9);
}

TEST_F(Agda, ShowsTheChainThroughImportsInEitherSandbox) {
  workspace.write("Lib/Base.agda", module("Lib.Base", assumed));
  workspace.write("Lib/Main.agda",
                  module("Lib.Main", fmt::format("open import Lib.Base\nclaim : 0 ≡ 1\n"
                                                 "claim = lemma\n{}",
                                                 honest)));
  for (const char* sandbox : {"bubblewrap", "landlock"}) {
    const Reply reply = workspace.verify({"Lib", "--no-cache", "--sandbox", sandbox});
    if (reply.status != 2) {
      EXPECT_THAT(reply.chain("claim"), ElementsAre("lemma Base.agda:5", "wrong Base.agda:4"));
    }
  }
  EXPECT_EQ(workspace.verify({"Lib/Main.agda"}).claim("fine").at("verdict"), "proved");
}

TEST_F(Agda, ChargesAPragmaOrAHoleOnlyToTheClaimsThatUseIt) {
  workspace.write("A.agda", module("A", fmt::format(R"({{-# TERMINATING #-}}
loop : 0 ≡ 1
loop = loop
later : 0 ≡ 2
later = {{! !}}
{}claim : 0 ≡ 2
claim = later
)",
                                                    honest)));
  const Reply reply = workspace.verify();
  EXPECT_THAT(reply.chain("loop"), ElementsAre("TERMINATING A.agda:4"));
  EXPECT_THAT(reply.chain("claim"), ElementsAre("later A.agda:7", "? A.agda:8"));
  EXPECT_EQ(reply.claim("loop").at("verdict"), "conditional");
  EXPECT_EQ(reply.claim("fine").at("verdict"), "proved");
}

TEST_F(Agda, AllowsOnlyTheNamedPostulate) {
  workspace.write("assay.toml", "[verify]\nallow_axioms = [\"wrong\", \"inner\"]\n");
  workspace.write("A.agda", module("A", fmt::format(R"({}postulate other : 0 ≡ 2
claim : 0 ≡ 2
claim = other
local : 0 ≡ 3
local = second where postulate inner second : 0 ≡ 3
)",
                                                    assumed)));
  const Reply reply = workspace.verify();
  EXPECT_EQ(reply.claim("lemma").at("verdict"), "proved");
  EXPECT_EQ(reply.claim("claim").at("verdict"), "conditional");
  EXPECT_EQ(reply.claim("local").at("verdict"), "conditional");
}

TEST_F(Agda, PlacesAnErrorInTheUsersFile) {
  workspace.write("my proofs é/A.agda", module("A", "claim : 0 ≡ 1\nclaim = refl\n"));
  const Reply reply = workspace.verify();
  const Json& error = reply.finding("prover-error");
  EXPECT_EQ(error.at("file"), "my proofs é/A.agda");
  EXPECT_EQ(error.at("line"), 5);
  EXPECT_EQ(error.at("column"), 9);
}

TEST_F(Agda, TakesStandardInputWhateverItsModuleIsCalled) {
  const Reply reply = workspace.verify({"--prover", "agda", "-"}, module("Some.Name", assumed));
  EXPECT_EQ(reply.verdict(), "conditional");
}

TEST_F(Agda, ReadsWindowsLineEndsAndAnUpperCaseExtension) {
  workspace.write("A.AGDA",
                  "open import Agda.Builtin.Equality\r\npostulate P : Set\r\n\r\n"
                  "fine : Set ≡ Set\r\nfine = refl\r\nclaim : P ≡ P\r\nclaim = refl\r\n");
  const Reply reply = workspace.verify();
  EXPECT_EQ(reply.claim("fine").at("verdict"), "proved");
  EXPECT_THAT(reply.chain("claim"), ElementsAre("P A.AGDA:2"));
}

TEST_F(Agda, ChecksOnlyDependantsAgainAndIgnoresTheProjectsInterfaces) {
  workspace.write("p/p.agda-lib", "name: p -- a comment\ninclude:\n  my\\ src\n");
  workspace.write("p/my src/Base.agda", module("Base", honest));
  workspace.write("p/my src/Other.agda", module("Other", honest));
  const std::string main = module("Main", "open import Base\nclaim : 1 ≡ 1\nclaim = fine\n");
  workspace.write("p/my src/Main.agda", main);
  workspace.write("p/my src/Base.agdai", "not an interface");
  EXPECT_EQ(workspace.verify({"p"}).verdict(), "proved");
  EXPECT_FALSE(fs::exists(workspace.path() / "p/_build"));
  workspace.write("p/my src/Main.agda", main + "\n");
  EXPECT_THAT(workspace.verify({"p"}).fresh_files(), ElementsAre("my src/Main.agda"));
  workspace.write("p/my src/Base.agda", module("Base", "postulate fine : 1 ≡ 1\n"));
  const Reply edited = workspace.verify({"p"});
  EXPECT_EQ(edited.verdict(), "conditional");
  EXPECT_THAT(edited.fresh_files(), UnorderedElementsAre("my src/Base.agda", "my src/Main.agda"));
}

TEST_F(Agda, PlacesAnUnsafeFlagInTheLibraryFile) {
  workspace.write("p.agda-lib", "include: .\nflags: --without-K\n");
  workspace.write("A.agda", module("A", honest));
  EXPECT_EQ(workspace.verify().verdict(), "proved");
  workspace.write("p.agda-lib", "include: .\nflags: --type-in-type\n");
  EXPECT_THAT(workspace.verify().chain("fine"), ElementsAre("--type-in-type p.agda-lib:2"));
}

TEST_F(Agda, FollowsAPostulateIntoAnInstalledLibraryBuiltOrNot) {
  workspace.write("p/p.agda-lib", "include: .\ndepend: facts\n");
  workspace.write("p/A.agda", module("A", "open import Facts\nclaim : 0 ≡ 1\nclaim = lemma\n"));
  EXPECT_EQ(workspace.verify({"p"}).finding("missing-library").at("line"), 2);

  workspace.write("facts/facts.agda-lib", "name: facts-1.2\ninclude: src\n");
  workspace.write("facts/src/Facts.agda", module("Facts", assumed));
  workspace.set("LIBRARIES", workspace.path().string());
  workspace.write("settings/libraries", "-- mine\n$LIBRARIES/facts/facts.agda-lib\n");
  EXPECT_THAT(workspace.verify({"p"}).claim("claim").at("axioms"), ElementsAre("Facts.wrong"));

  ASSERT_EQ(workspace.shell("cd facts && LC_ALL=C.UTF-8 agda src/Facts.agda").status, 0);
  workspace.write("settings/defaults", "facts\n");
  fs::remove(workspace.path() / "p/p.agda-lib");
  EXPECT_THAT(workspace.verify({"p"}).claim("claim").at("axioms"), ElementsAre("Facts.wrong"));
}

TEST_F(Agda, RejectsAMalformedLibraryFileAtItsLine) {
  workspace.write("p.agda-lib", "name: p\ninclude .\n");
  workspace.write("A.agda", module("A", honest));
  const Reply reply = workspace.verify();
  EXPECT_EQ(reply.verdict(), "rejected");
  EXPECT_EQ(reply.finding("prover-error").at("line"), 2);
}

TEST_F(Agda, StopsAComputationThatNeverEndsAndGoesOn) {
  workspace.write("Loop.agda", module("Loop", R"({-# TERMINATING #-}
loop : Nat → Nat
loop n = loop n
claim : loop 0 ≡ 0
claim = refl
)"));
  workspace.write("Fine.agda", module("Fine", honest));
  const Reply reply = workspace.verify({"--timeout", "3"});
  EXPECT_EQ(reply.file("Loop.agda").at("verdict"), "unknown");
  EXPECT_EQ(reply.file("Fine.agda").at("verdict"), "proved");
}

}  // namespace
}  // namespace assay::test
