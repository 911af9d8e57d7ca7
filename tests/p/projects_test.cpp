// Finding, reading and compiling P projects.
#include "p/support.h"

namespace assay::test {
namespace {

TEST(PErrors, NameThePlaceAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {main_that("var n: int; n = true;"), "m.p:2:17: error: expected `int`, but found `bool`"},
      {main_that("var count: int; cuont = 1;"), "did you mean `count`?"},
      {main_that("var p: (x: int); p.y = 1;"), "`(x: int)` has no field `y`"},
      {main_that("var n: int = 1;"), "a `var` takes no value"},
      {main_that("; var n: int;"), "a `var` must come before"},
      {main_that("print \"{\";"), "braces in a string"},
      {main_that("break;"), "`break` must stand in a loop"},
      {main_that("goto T;"), "there is no state `T`"},
      {main_that("var n: int; n = 3000000000;"), "at most 2147483647"},
      {main_that("", "fun f(): int { if ($) return 1; }"), "`f` can end without returning"},
      {"event e: int;" + main_that("send this, e;"), "needs a payload of type `int`"},
      {"type A = (B, int); type B = seq[A];" + main_that(""), "is defined by itself"},
      {"event e; fun f() { if ($) {} } spec M observes e { start state S { entry { f(); } } }",
       "a monitor cannot send"},
      {"event e; machine Main { fun f() { raise e; } start state S { exit { f(); } } }",
       "cannot use `raise` or `goto`"},
      {"event e; machine Main { start state S { defer e; on e do {} } }",
       "already says what to do with `e`"},
      {"machine Main { state S {} }", "has no start state"},
      {main_that("new Other();") +
           "machine Other { start state S {} } test t [main=Main]: { Main };",
       "creates `Other`, which its module does not bind"},
      {main_that("") + "module A = union A, { Main };", "the module `A` is defined by itself"},
      {main_that("") + "invariant safe_: true;", "`invariant` is for PVerifier"},
      {main_that("") + "event e; scenario S observes e { start cold state A {} }",
       "`scenario` is newer than P 3.1"},
      {main_that("assert true ==> true;"), "`==>` is for PVerifier"},
      {main_that("assert " + std::string(100'000, '(')), "nests past the limit of 500"},
      {"/* open", "this comment is never closed"},
      {std::string("m\0a\0", 4), "UTF-16"},
      {"// nothing", "no `test`, and no machine named `Main`"}};
  for (const auto& [source, message] : cases) {
    const Reply reply = Model(source).test();
    EXPECT_EQ(reply.status, 2) << source;
    EXPECT_THAT(reply.err, HasSubstr(message));
  }
}

TEST(PErrors, ComeSeveralInOneRun) {
  EXPECT_THAT(Model(main_that("x = ;\nif (1 {}\ny = 2\n") + "event 3;").test().err,
              HasSubstr("stopped by 4 errors"));
  EXPECT_THAT(Model(main_that("x = 1;\nassert 1;\nsend 1, halt;")).test().err,
              HasSubstr("stopped by 3 errors"));
}

TEST(PProjects, OlderOnesMayUseNewerWordsAsNames) {
  const Model work(
      "event e assert 1: int;" +
      main_that(
          "var sent, param, targets: int; sent = 1; param = sent + targets; assert param == 1;"));
  EXPECT_EQ(work.test().status, 0);
}

TEST(PProjects, ParametersExpandAsInPChecker) {
  const Model work("param n, m: int; param b: bool;\n" + main_that("assert n < 2 || b;") +
                   "test param (n in [-1, 2], b in [true, false]) assume (n * 2 != -2 || b) tcAll "
                   "[main=Main]: { Main };\n"
                   "test param (n in [0, 1], m in [0, 1], b in [true, false]) pairwise tcPairs "
                   "[main=Main]: { Main };");
  EXPECT_EQ(work.run({"test", "--list-tests"}).out,
            "tcAll___n_neg1__b_true\ntcAll___n_2__b_true\ntcAll___n_2__b_false\n"
            "tcPairs___n_0__m_0__b_true\ntcPairs___n_1__m_1__b_true\ntcPairs___n_1__m_0__b_"
            "false\ntcPairs___n_0__m_1__b_false\n");
  EXPECT_THAT(work.test({"-tc", "tcAll"}).finding("test-failed").at("message"),
              HasSubstr("tcAll___n_2__b_false"));
  EXPECT_EQ(work.test({"--filter", "Pairs"}).json.at("tests").size(), 4);
  EXPECT_THAT(work.test({"-tc", "Pairs"}).err, HasSubstr("no test's name starts with `Pairs`"));
}

class PProjectFiles : public ::testing::Test {
 protected:
  PProjectFiles() {
    work.write("my modèle/App.pproj",
               "\xEF\xBB\xBF<Project>\r\n<InputFiles><PFile> .\\PSrc\\ </PFile></InputFiles>\r\n"
               "<IncludeProject>../common/Common.pproj</IncludeProject></Project>\r\n");
    work.write("my modèle/PSrc/deep/main.p", main_that("assert one() == 1;"));
    work.write("my modèle/unused.p", "machine Unused {");
    work.write("common/Common.pproj",
               "<Project><InputFiles><PFile>one.p</PFile></InputFiles></Project>");
    work.write("common/one.p", "fun one(): int { return 1; }");
  }

  Workspace work;
};

TEST_F(PProjectFiles, AreFoundFromInsideAndOutside) {
  for (const char* path :
       {".", "my modèle", "my modèle/App.pproj", "my modèle/PSrc", "my modèle/PSrc/deep/main.p"}) {
    EXPECT_EQ(first_test(work.run({"test", "--json", "-s", "1", path})).at("result"), "pass")
        << path;
  }
  EXPECT_THAT(work.run({"test", "my modèle/unused.p"}).err, HasSubstr("the file ends"));
}

TEST_F(PProjectFiles, AreAudited) {
  const Reply reply = work.run({"audit", "--json", "-s", "5"});
  EXPECT_EQ(reply.status, 0) << reply.out;
  EXPECT_EQ(reply.json.at("jobs").at(0).at("tests").at(0).at("schedules"), 5);
  std::vector<std::string> passed_over;
  for (const Json& one : reply.json.at("passed_over")) {
    passed_over.push_back(one.at("path"));
  }
  EXPECT_THAT(passed_over, ElementsAre("common/Common.pproj", "my modèle/unused.p"));
}

TEST_F(PProjectFiles, FaultyOnesAreNamed) {
  work.write(
      "common/Common.pproj",
      "<Project><InputFiles><PFile>one.p</PFile>\n<PFile>PSpec/</PFile></InputFiles></Project>");
  EXPECT_EQ(
      work.run({"test", "--json", "-s", "1", "my modèle"}).finding("missing-input").at("line"), 2);
  fs::remove(work.path() / "common/Common.pproj");
  EXPECT_THAT(work.run({"test", "my modèle"}).err,
              HasSubstr("App.pproj:3:17: error: there is no project"));
  work.write("common/Common.pproj", "<Project>\n<InputFiles");
  EXPECT_THAT(work.run({"test", "my modèle"}).err,
              HasSubstr("Common.pproj:2: error: this is not well-formed XML"));
}

}  // namespace
}  // namespace assay::test
