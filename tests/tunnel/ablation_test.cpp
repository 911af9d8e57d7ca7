// Ablation, with each language's real tools, in the sandbox.
#include "tunnel/ablation/statistics.h"
#include "tunnel/support.h"

namespace assay::test {
namespace {

using Verdicts = std::map<std::string, std::string>;

Tunnel project_of(const Files& files) {
  Tunnel work(files);
  // The workspace moves HOME, where version managers keep their toolchains.
  for (const auto& [variable, folder] :
       {std::pair("RUSTUP_HOME", "/.rustup"), {"PYENV_ROOT", "/.pyenv"}}) {
    work.set(variable, environment_variable(variable).value_or(
                           environment_variable("HOME").value_or("") + folder));
  }
  return work;
}

Verdicts verdicts_of(const Reply& reply) {
  EXPECT_LT(reply.status, 2) << reply.err;
  Verdicts verdicts;
  for (const Json& unit : reply.json.at("units")) {
    const std::string id = unit.at("id");
    verdicts[id.substr(id.find("::") + 2)] = unit.at("verdict");
  }
  return verdicts;
}

/// With the two runs that this level needs.
void expect_the_usual(const Files& files, const std::string& command, Verdicts more = {}) {
  more.insert({{"total", "needed"}, {"note", "purposeless"}, {"spare", "not-reached"}});
  const Reply reply = project_of(files).json({"ablate", "--alpha", "0.25", "--", command});
  EXPECT_EQ(verdicts_of(reply), more) << reply.out;
}

const Files& python_project() {
  static const Files files{
      {"shop.py",
       "def total(a, b) -> int:\r\n    'Adds.'\r\n    try:\r\n        note(a)\r\n"
       "    except BaseException:\r\n        pass\r\n    return a + b\r\n"
       "def note(a): print(a)\r\ndef spare():\r\n    return 1\r\n"},
      {"test_shop.py",
       "import shop\nassert shop.total.__doc__ == 'Adds.'\nassert shop.total(1, 2) == 3\n"}};
  return files;
}

TEST(TunnelAblation, ScoresRestOnRealRunsAndTheTreeIsUntouched) {
  REQUIRE_TOOL("python3");
  const Tunnel work = project_of(python_project());
  const Reply reply = work.json({"ablate", "--", "python3", work.path() / "test_shop.py"});
  EXPECT_EQ(verdicts_of(reply),
            (Verdicts{{"total", "needed"}, {"note", "purposeless"}, {"spare", "not-reached"}}));
  EXPECT_EQ(reply.status, 0);
  EXPECT_EQ(reply.json.at("contribution_scores"),
            Json({{"shop.py::total", 1}, {"shop.py::note", 0}}));
  EXPECT_EQ(reply.json.at("purposeless"), Json({"shop.py::note"}));
  EXPECT_EQ(reply.json.at("units").at(0).at("p_value"), 1.0 / 32);
  EXPECT_EQ(reply.finding("purposeless").at("line"), 8);
  EXPECT_EQ(std::distance(fs::directory_iterator(work.path()), {}), 2);
  EXPECT_TRUE(fs::is_empty(work.outside() / "tmp"));
}

TEST(TunnelAblation, TooFewRunsSettleNothing) {
  REQUIRE_TOOL("python3");
  const Reply reply =
      project_of(python_project()).json({"ablate", "--runs", "2", "--", "python3 test_shop.py"});
  EXPECT_EQ(
      verdicts_of(reply),
      (Verdicts{{"total", "undetermined"}, {"note", "undetermined"}, {"spare", "not-reached"}}));
  EXPECT_EQ(reply.status, 1);
}

TEST(TunnelAblation, AFlakyOrFailingBaselineShowsNothing) {
  const Tunnel work = project_of(python_project());
  const Reply flaky = work.json({"ablate", "--", "test $ASSAY_TRIAL != 3"});
  EXPECT_EQ(flaky.status, 1);
  EXPECT_THAT(flaky.finding("flaky-baseline").at("message"), HasSubstr("failed 1 of 5"));
  EXPECT_EQ(verdicts_of(flaky).at("total"), "undetermined");
  expect_refusal(work.json({"ablate", "--", "false"}), "the baseline fails");
  expect_refusal(work.json({"ablate", "--timeout", "0.2", "--", "sleep", "9"}), "time limit");
  expect_refusal(work.json({"ablate"}), "TEST_COMMAND");
  EXPECT_THAT(rules_of(work.json({"ablate", "--", "true"})), Contains("no-evidence"));
}

TEST(TunnelAblation, TheCommandIsConfined) {
  Tunnel work = project_of(python_project());
  work.set("TOKEN", "private");
  write_file(work.outside() / "private", "x");
  const std::string command = fmt::format(
      R"(test -z "$TOKEN" && test "$GIVEN" = 1 && ! cat {0}/private && ! touch {0}/made)",
      work.outside().string());
  EXPECT_EQ(
      work.json({"ablate", "--env", "GIVEN=1", "--", command}).json.at("baseline").at("failures"),
      0);
  EXPECT_FALSE(fs::exists(work.outside() / "made"));
}

// Wind Tunnel's experiments 14 and 25.
TEST(TunnelAblation, AUnitIsNeededUntilItHasATwin) {
  REQUIRE_TOOL("python3");
  const Tunnel work = project_of(
      {{"units.py",
        "def a(): return 1\ndef b(): return 2\ndef c(): return 3\ndef d(): return 2\ndef e(): "
        "return 1\n"},
       {"test.py", "from units import *\nassert {a(), b(), c(), d(), e()} >= {1, 2, 3}\n"}});
  EXPECT_EQ(
      work.json({"ablate", "--alpha", "0.25", "--", "python3 test.py"}).json.at("purposeless"),
      Json({"units.py::a", "units.py::b", "units.py::d", "units.py::e"}));
}

TEST(TunnelAblation, InC) {
  REQUIRE_TOOL("cc");
  const Tunnel work =
      project_of({{"shop.c",
                   "struct Sum { int value; };\nstatic void note(int a) { static int seen; seen += "
                   "a; }\nint spare(void) { return 1; }\n"
                   "int is_ready(void) { return 1; }\nint zero(void) { return 0; }\n"
                   "struct Sum total(int a) { struct Sum sum = {a}; note(zero()); while "
                   "(!is_ready()) {} return sum; }\n"},
                  {"test.c",
                   "#include <assert.h>\n#include \"shop.c\"\nint main(void) { "
                   "assert(total(3).value == 3); }\n"}});
  EXPECT_EQ(verdicts_of(work.json({"ablate", "--alpha", "0.25", "--timeout", "5", "--",
                                   "cc -Wall -Wextra -Werror test.c && ./a.out"})),
            (Verdicts{{"total", "needed"},
                      {"note", "purposeless"},
                      {"spare", "not-reached"},
                      {"is_ready", "undetermined"},
                      {"zero", "undetermined"}}));
}

TEST(TunnelAblation, InCppAStubThatDoesNotBuildIsNoEvidence) {
  REQUIRE_TOOL("c++");
  expect_the_usual({{"shop.hpp",
                     "struct Id { explicit Id(int) {} };\ninline Id make() { return Id(1); "
                     "}\ninline void note() { make(); }\n"
                     "inline bool spare() { return true; }\ntemplate <class T> T total(T a) { "
                     "note(); return a; }\n"},
                    {"test.cpp", "#include \"shop.hpp\"\nint main() { return total(3) != 3; }\n"}},
                   "c++ test.cpp && ./a.out",
                   {{"make", "undetermined"}, {"Id::Id", "undetermined"}});
}

TEST(TunnelAblation, InJavaScript) {
  REQUIRE_TOOL("node");
  expect_the_usual(
      {{"shop.mjs",
        "export const total = (a) => ({ sum: (note(a), a) });\nfunction note(a) { 'use strict'\n "
        "console.log(a) }\n"
        "export async function spare() { return 1; }\n"},
       {"shop.test.mjs",
        "import { total } from './shop.mjs';\nprocess.exit(total(3)?.sum === 3 ? 0 : 1);\n"}},
      "node shop.test.mjs");
}

TEST(TunnelAblation, InRust) {
  REQUIRE_TOOL("rustc");
  expect_the_usual(
      {{"lib.rs",
        "#![deny(warnings)]\npub fn total(a: u8) -> Result<u8, ()> { note(a); Ok(a) }\nfn note(a: "
        "u8) { println!(\"{}\", a) }\n"
        "pub fn spare() -> u8 { 1 }\n#[test] fn adds() { assert_eq!(total(3), Ok(3)); }\n"}},
      "rustc --test lib.rs && ./lib");
}

TEST(TunnelAblation, InGo) {
  REQUIRE_TOOL("go");
  expect_the_usual({{"go.mod", "module shop\n"},
                    {"shop.go",
                     "package shop\nimport \"fmt\"\nfunc total(a int) (sum int, err error) { "
                     "note(a); return a, nil }\n"
                     "func note(a int) {\n\tfmt.Println(a)\n}\nfunc spare() int { return 1 }\n"},
                    {"shop_test.go",
                     "package shop\nimport \"testing\"\nfunc TestTotal(t *testing.T) { if sum, _ "
                     ":= total(3); sum != 3 { t.Fail() } }\n"}},
                   "go test -vet=off");
}

TEST(TunnelStatistics, MatchTheirClosedForms) {
  EXPECT_EQ(tunnel::runs_needed(0.05, 0.5), 5);
  EXPECT_EQ(tunnel::runs_needed(0.01, 0.5), 7);
  EXPECT_EQ(tunnel::runs_needed(0.05, 0.05), 59);
  EXPECT_NEAR(tunnel::failure_interval(0, 5, 0.05).high, 1 - std::pow(0.05, 0.2), 1e-12);
  EXPECT_NEAR(tunnel::failure_interval(5, 5, 0.05).low, std::pow(0.05, 0.2), 1e-12);
}

}  // namespace
}  // namespace assay::test
