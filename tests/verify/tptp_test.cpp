#include "support/each_tool.h"

namespace assay::test {
namespace {

using Tptp = EachTool;

TEST_P(Tptp, CasesGetTheirVerdicts) { expect_cases("tptp"); }

TEST_P(Tptp, ExampleIsProvedInEachSandbox) { expect_example_in_each_sandbox("tptp"); }

TEST_P(Tptp, EachConjectureIsAClaimWithItsPlace) {
  const Reply reply = verify_text(
      "a.p", "fof(a, axiom, p).\nfof(easy, conjecture, p).\nfof('not so', conjecture, q).\n");
  EXPECT_EQ(reply.claim("easy").at("verdict"), "proved");
  EXPECT_EQ(reply.claim("not so").at("verdict"), "refuted");
  EXPECT_EQ(reply.claim("not so").at("line"), 3);
}

TEST_P(Tptp, ErrorHasThePlaceInTheIncludedFile) {
  workspace.write("base.ax", "% one\n\nfof(a, axiom,\n  p & & q).\n");
  const Reply reply = verify_text("a.p", "fof(goal, conjecture,\n p).\ninclude('base.ax').\n");
  EXPECT_EQ(reply.finding("prover-error").at("file"), "base.ax");
  EXPECT_EQ(reply.finding("prover-error").at("line"), 4);
}

TEST_P(Tptp, IncludesComeFromBesideTheFileOrFromTheLibrary) {
  workspace.write("library/Axioms/base.ax", "fof(a, axiom, p).");
  workspace.write("work/a.p", "include('Axioms/base.ax').\nfof(goal, conjecture, p).");
  EXPECT_EQ(verify({"work/a.p"}).finding("bad-include").at("line"), 1);
  workspace.set("TPTP", workspace.path() / "library");
  EXPECT_EQ(verify({"work/a.p"}).verdict(), "proved");
  EXPECT_THAT(verify({"work/a.p"}).fresh_files(), IsEmpty());
  workspace.write("work/Axioms/base.ax", "fof(a, axiom, q).");
  EXPECT_EQ(verify({"work/a.p"}).verdict(), "refuted");
}

TEST_P(Tptp, EndlessSearchIsUnknownAndEndlessPremisesGetANote) {
  const std::string premises =
      "fof(a, axiom, ![X, Y]: ((t(i(X, Y)) & t(X)) => t(Y))).\n"
      "fof(k, axiom, ![X, Y]: t(i(X, i(Y, X)))).\n"
      "fof(s, axiom, ![X, Y, Z]: t(i(i(X, i(Y, Z)), i(i(X, Y), i(X, Z))))).\n"
      "fof(n, axiom, ~t(falsum)).\n";
  EXPECT_EQ(
      verify_text("a.p", premises + "fof(g, conjecture, t(c)).", {"--timeout", "1"}).verdict(),
      "unknown");
  const Reply reply = verify_text("b.p", premises + "fof(g, conjecture, t(i(c, i(c, c)))).");
  EXPECT_EQ(reply.verdict(), "proved");
  EXPECT_EQ(reply.finding("vacuity-not-checked").at("level"), "note");
}

TEST_P(Tptp, ByteOrderMarkAndCrlfChangeNothing) {
  const std::string text = "\xEF\xBB\xBF% é\r\nfof(g, conjecture,\r\n p | ~p).\r\n";
  EXPECT_EQ(verify_text("déjà vu.P", text).verdict(), "proved");
}

INSTANTIATE_TEST_SUITE_P(With, Tptp, ::testing::Values("eprover", "SPASS"), EachTool::name);

}  // namespace
}  // namespace assay::test
