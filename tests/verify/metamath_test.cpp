#include <fmt/format.h>

#include "support/assay.h"

namespace assay::test {
namespace {

/// Seven lines.
constexpr std::string_view axioms = R"($c num even o s $.
$v n $.
vn $f num n $.
num-o $a num o $.
num-s $a num s n $.
even-o $a even o $.
${ ss.1 $e even n $. ss $a even s s n $. $}
)";
constexpr std::string_view two = "two $p even s s o $= num-o even-o ss $.\n";

std::string database(std::string_view theorems) { return fmt::format("{}{}", axioms, theorems); }

class Metamath : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL("metamath"); }
  Workspace workspace;
};

TEST_F(Metamath, ListsTheAxiomsBeneathATheoremButNotItsSyntax) {
  workspace.write("a.mm", database(two));
  for (const char* sandbox : {"bubblewrap", "landlock"}) {
    const Reply reply = workspace.verify({"--no-cache", "--sandbox", sandbox});
    if (reply.status != 2) {
      EXPECT_EQ(reply.verdict(), "proved");
      EXPECT_EQ(reply.claim("two").at("axioms"), Json({"even-o", "ss"}));
    }
  }
  EXPECT_EQ(workspace.verify().claim("two").at("line"), 8);
}

TEST_F(Metamath, ShowsTheChainToAGapThroughAnInclude) {
  workspace.write("base.mm", database("one $p even s o $= ? $.\n"));
  workspace.write("main.mm",
                  fmt::format("$[ base.mm $]\n{}{}{}", two,
                              "three $p even s s s o $= ( num-o num-s one ss ) ABCD $.\n",
                              "again $p even s s s o $= three $.\n"));
  const Reply reply = workspace.verify({"main.mm"});
  EXPECT_EQ(reply.claim("two").at("verdict"), "proved");
  EXPECT_EQ(reply.claim("again").at("verdict"), "incomplete");
  EXPECT_THAT(reply.chain("again"), ElementsAre("three main.mm:3", "one base.mm:8"));
}

TEST_F(Metamath, PlacesAnErrorAndNamesItsTheorem) {
  workspace.write("base.mm", database("one $p even s o $=\n  even-o $.\n"));
  workspace.write("main.mm", "$[ base.mm $]\n");
  const Reply reply = workspace.verify({"main.mm"});
  const Json& error = reply.finding("prover-error");
  EXPECT_EQ(error.at("file"), "base.mm");
  EXPECT_EQ(error.at("line"), 9);
  EXPECT_EQ(error.at("column"), 3);
  EXPECT_THAT(error.at("message").get<std::string>(), HasSubstr("one: "));
}

TEST_F(Metamath, ChecksAgainWhenAnIncludedFileChangesOrAppears) {
  workspace.write("proofs/main.mm", fmt::format("$[ ../base.mm $]\n{}", two));
  EXPECT_THAT(workspace.verify({"proofs"}).out, HasSubstr("`../base.mm` was not found"));
  workspace.write("base.mm", axioms);
  EXPECT_EQ(workspace.verify({"proofs"}).verdict(), "proved");
  EXPECT_THAT(workspace.verify({"proofs"}).fresh_files(), IsEmpty());
  workspace.write("base.mm", database("one $p even s o $= ? $.\n"));
  EXPECT_EQ(workspace.verify({"proofs"}).verdict(), "incomplete");
}

TEST_F(Metamath, ReportsEachTheoremOnceInTheFileThatHoldsIt) {
  workspace.write("all.mm", "$[ base.mm $] $[ two.mm $]\n");
  workspace.write("base.mm", database("$[ all.mm $]\n"));
  workspace.write("two.mm", two);
  const Reply reply = workspace.verify();
  EXPECT_EQ(reply.verdict(), "proved");
  EXPECT_THAT(reply.claim_names(), ElementsAre("two"));
  EXPECT_EQ(reply.file("two.mm").at("claims").size(), 1);
}

TEST_F(Metamath, QuotesNoOtherKindOfFileFromOutsideItsFolder) {
  workspace.write("notes.txt", "private words $. $.\n");
  workspace.write("proofs/main.mm", database("$[ ../notes.txt $]\n"));
  const Reply reply = workspace.verify({"proofs"});
  EXPECT_EQ(reply.verdict(), "rejected");
  EXPECT_THAT(reply.out, Not(HasSubstr("private")));
}

TEST_F(Metamath, TakesAnyFileNameAndLineEnd) {
  workspace.write("é \"a\" 'b'/x\" exit '.MM",
                  database("two $p even s s o\r\n$= num-o even-o ss $."));
  EXPECT_EQ(workspace.verify().verdict(), "proved");
  EXPECT_EQ(workspace.verify({"--prover", "metamath", "-"}, database(two)).verdict(), "proved");
}

TEST_F(Metamath, RejectsTextThatANullByteHides) {
  workspace.write("a.mm", database(two) + '\0' + "one $p even s o $= even-o $.\n");
  EXPECT_EQ(workspace.verify().finding("prover-error").at("line"), 9);
}

TEST_F(Metamath, NotesWhatTheSpecificationForbids) {
  workspace.write("a.mm",
                  database(two) + "${ $v k $. a $f num k $. $}\n${ $v k $. b $f even k $. $}\n");
  const Reply reply = workspace.verify();
  EXPECT_EQ(reply.verdict(), "proved");
  EXPECT_EQ(reply.finding("nonstandard-input").at("line"), 10);
}

TEST_F(Metamath, FindsAnErrorInAnyPartOfASplitDatabase) {
  constexpr int theorems = 4500;
  constexpr int lemmas = 100;
  std::string text(axioms);
  std::string labels;
  for (int index = 0; index < lemmas; ++index) {
    text += fmt::format("a{} $a even o $.\n", index);
    labels += fmt::format("a{} ", index);
  }
  for (int index = 0; index < theorems; ++index) {
    text += fmt::format("t{} $p even o $= ( {}) A $.\n", index, labels);
  }
  workspace.write("a.mm", text);
  const Reply whole = workspace.verify({"-j", "2"});
  EXPECT_EQ(whole.verdict(), "proved");
  EXPECT_EQ(whole.claim_names().size(), theorems);
  workspace.write("a.mm", text + "last $p even s o $= even-o $.\n");
  EXPECT_EQ(workspace.verify({"-j", "2"}).verdict(), "rejected");
}

}  // namespace
}  // namespace assay::test
