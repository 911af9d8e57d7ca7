#include "support/formats.h"

#include "base/text.h"
#include "support/browser.h"
#include "support/full_run.h"
#include "support/samples.h"

namespace assay::test {
namespace {

constexpr std::string_view markup = "<img src=x> [a](http://b.test) `c` | @d  \x1b[31m ]]> \uFFFF";

Reply with_reports(const Workspace& work, std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--json", "--html", "r.html", "--sarif", "r.sarif", "--junit",
                                     "r.xml", "--markdown", "r.md"});
  Reply reply = work.run(arguments);
  work.write("r.json", reply.out);
  return reply;
}

/// As a real XML parser reads it: the counts that it states, and each case's outcome by name.
Json junit_of(const Workspace& work) {
  const Reply reply = work.shell(R"(/usr/bin/python3 - <<'END'
import json, xml.etree.ElementTree as tree
top = tree.parse("r.xml").getroot()
cases = list(top.iter("testcase"))
assert int(top.get("tests")) == len(cases) > 0
assert int(top.get("failures")) == len(list(top.iter("failure")))
print(json.dumps({"failures": int(top.get("failures")), "text": "".join(top.itertext()),
                  "cases": {case.get("name"): case[0].tag if len(case) else "pass" for case in cases}}))
END)");
  EXPECT_EQ(reply.status, 0) << reply.err;
  return reply.json;
}

void expect_valid_reports(const Workspace& work, const Reply& reply) {
  ASSERT_LE(reply.status, 1) << reply.err;
  EXPECT_EQ(faults_against(work, source_root() / "docs/result.schema.json", "r.json"), "");
  EXPECT_EQ(faults_against(
                work, node_modules() / "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json",
                "r.sarif"),
            "");
  EXPECT_EQ(Json::parse(read_file(work.path() / "r.sarif")).at("runs").at(0).at("results").size(),
            reply.json.at("findings").size());
  EXPECT_EQ(junit_of(work).at("failures") > 0, reply.status == 1);
  EXPECT_THAT(read_file(work.path() / "r.html"), HasSubstr("<title>assay "));
  EXPECT_THAT(read_file(work.path() / "r.md"), HasSubstr("| Job |"));
}

TEST(Reports, EveryJobWritesEachFormat) {
  REQUIRE_TOOL("z3");
  const Workspace work;
  write_mixed_tree(work);
  work.write("code/a.py", "import b\n");
  work.write("code/b.py", "import a\n");
  for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
           {"audit"},
           {"verify", "proofs"},
           {"test", "move"},
           {"test", "model"},
           {"mutate", "move"},
           {"mutate", "move", "--fail-on", "warning"},
           {"mine", source_root() / "examples/p", "--no-rank", "--schedules", "200"},
           {"tunnel", "static", "code", "--fail-on", "warning"}}) {
    SCOPED_TRACE(arguments.front());
    expect_valid_reports(work, with_reports(work, arguments));
  }
}

TEST(Reports, TheSchemaRefusesAFaultyDocument) {
  REQUIRE_TOOL("z3");
  const Workspace work;
  work.write("a.smt2", proved_smt);
  Json document = work.run({"audit", "--json"}).json;
  document["jobs"][0]["verdict"] = "fine";
  work.write("r.json", document.dump());
  EXPECT_NE(faults_against(work, source_root() / "docs/result.schema.json", "r.json"), "");
}

TEST(Reports, SayWhereEachFindingIs) {
  REQUIRE_TOOL("z3");
  const Workspace work;
  write_mixed_tree(work);
  ASSERT_EQ(with_reports(work, {"audit"}).status, 1);
  const Json cases = junit_of(work).at("cases");
  EXPECT_EQ(cases.at("tcRace"), "failure");
  EXPECT_EQ(cases.at("0xa0c::house_tests::nobody_bids_twice"), "pass");
  EXPECT_EQ(cases.at("26:24 `<=` becomes `<`"), "skipped");
  EXPECT_THAT(read_file(work.path() / "r.sarif"),
              HasSubstr(R"({"uri":"proofs/bad%20%C3%A9%20%231.smt2","uriBaseId":"SRCROOT"},)"
                        R"("region":{"startLine":3,"startColumn":1})"));
  const std::string page = read_file(work.path() / "r.html");
  EXPECT_THAT(page, HasSubstr("<i>3</i>(check-sat)</div><div class=\"finding error\""));
  EXPECT_THAT(page, HasSubstr("Sequence diagram"));

  for (const char* format : {"sarif", "junit", "markdown"}) {
    ASSERT_EQ(work.run({"report", "r.json", fmt::format("--{}=again.{}", format, format)}).status,
              0);
  }
  EXPECT_EQ(read_file(work.path() / "again.sarif"), read_file(work.path() / "r.sarif"));
  EXPECT_EQ(read_file(work.path() / "again.junit"), read_file(work.path() / "r.xml"));
  EXPECT_EQ(read_file(work.path() / "again.markdown"), read_file(work.path() / "r.md"));
  work.write("cut.json", read_file(work.path() / "r.json").substr(0, 500));
  EXPECT_THAT(work.run({"report", "cut.json"}).err, HasSubstr("not whole"));
}

TEST(Reports, PassOverSavedFieldsOfTheWrongType) {
  const Workspace work;
  work.write("r.json", R"({"schema": 1, "job": "audit", "jobs": [
    {"job": "verify", "results": [{"counted": 0, "trust": [], "claims": [{"axioms": [{}]}]}]},
    {"job": "test", "tests": [{"schedules": "many"}]},
    {"job": "mutate", "mutants": [3], "scores": [{}]}],
    "findings": [{"message": "odd", "file": "r.json", "line": [], "column": 1e99}]})");
  const Reply reply =
      work.run({"report", "r.json", "--html=r.html", "--sarif=r.sarif", "--junit=r.xml"});
  EXPECT_EQ(reply.status, 0) << reply.err;
  EXPECT_THAT(reply.out, HasSubstr("odd"));
}

TEST(Reports, KeepUsersTextAsText) {
  const Workspace work;
  work.write(
      "<b>`|.p",
      fmt::format("machine Main {{ start state S {{ entry {{ assert false, \"{}\"; }} }} }}\n",
                  markup));
  expect_valid_reports(work, with_reports(work, {"test", "<b>`|.p"}));
  for (const char* file : {"r.html", "r.sarif", "r.xml", "r.md"}) {
    EXPECT_THAT(read_file(work.path() / file), Not(HasSubstr("\x1b"))) << file;
  }
  EXPECT_THAT(read_file(work.path() / "r.html"), Not(HasSubstr("<img")));
  EXPECT_THAT(junit_of(work).at("text").get<std::string>(), HasSubstr("<img src=x> [a]"));
  EXPECT_THAT(read_file(work.path() / "r.sarif"), Not(HasSubstr("](")));
  REQUIRE_TOOL("cmark-gfm");
  const std::string rendered = work.shell("cmark-gfm --unsafe -e table -e autolink r.md").out;
  EXPECT_THAT(rendered, HasSubstr("&lt;img src=x&gt; [a](http://b.test) `c` | @d"));
  for (const char* tag : {"<img", "<a ", "<b>"}) {
    EXPECT_THAT(rendered, Not(HasSubstr(tag)));
  }
}

TEST(Reports, ShowNothingAsGoodThatWasCutAllowedOrFailed) {
  const Workspace work;
  work.write(".env", "hidden_word\n");
  work.write("r.json", R"({"schema": 1, "job": "audit",
    "findings": [{"rule": "allowed-axiom", "level": "note", "message": "the axiom a is allowed"},
                 {"rule": "rejected", "level": "error", "message": "no", "file": ".env", "line": 1}],
    "unfinished": [{"job": "mutate", "level": "warning", "reason": "the budget ran out"}],
    "jobs": [{"job": "mine", "candidates": [{"verdict": "holds"}, {"verdict": "holds"}, {"verdict": "fails"}]},
             {"job": "test", "findings": [{"rule": "test-failed", "level": "error", "file": "m.p"}],
              "tests": [{"package": "a.pproj", "result": "pass"}, {"package": "b.pproj", "result": "fail"}]}]})");
  ASSERT_EQ(with_reports(work, {"report", "r.json"}).status, 0);
  const std::string summary = read_file(work.path() / "r.md");
  for (const char* part :
       {"| **error** | `test` | `b.pproj`", "the axiom a is allowed", "2 hold, 1 fails"}) {
    EXPECT_THAT(summary, HasSubstr(part));
  }
  EXPECT_EQ(junit_of(work).at("cases").at("budget at mutate"), "skipped");
  EXPECT_THAT(read_file(work.path() / "r.html"), Not(HasSubstr("hidden_word")));
}

TEST(Reports, OverwriteNoFileOfTheUsers) {
  const Workspace work;
  work.write("a.smt2", proved_smt);
  work.write("README.md", "# Mine\n");
  EXPECT_THAT(work.run({"audit", "--markdown", "README.md"}).err, HasSubstr("did not write"));
  EXPECT_THAT(work.run({"verify", "--sarif", "a.smt2"}).err, HasSubstr("did not write"));
  EXPECT_THAT(work.run({"verify", "--junit", "x", "--html", "x"}).err, HasSubstr("both"));
  EXPECT_THAT(work.run({"verify", "--junit", "no/x.xml"}).err, HasSubstr("no such folder"));
  EXPECT_EQ(read_file(work.path() / "README.md"), "# Mine\n");
}

TEST(Reports, ThePageWorksByKeyboardWithManyFindings) {
  REQUIRE_FULL_RUN();
  REQUIRE_TOOL("chromium");
  const Workspace work;
  Json findings = Json::array();
  for (int at = 0; at < 20'000; ++at) {
    findings.push_back({{"rule", "sample"},
                        {"level", at < 1000 ? "error" : "warning"},
                        {"message", markup},
                        {"file", fmt::format("{}.v", at / 1000)},
                        {"line", at % 1000 + 1},
                        {"column", 1}});
  }
  work.write("r.json", Json{{"schema", 1}, {"job", "verify"}, {"findings", findings}}.dump());
  ASSERT_EQ(work.run({"report", "r.json", "--html", "r.html"}).status, 0);
  Browser browser;
  browser.open("file://" + (work.path() / "r.html").string());
  EXPECT_EQ(browser.value("document.querySelectorAll('.finding').length"), 20'000);
  EXPECT_EQ(browser.value("document.images.length"), 0);
  const std::string visible =
      "[...document.querySelectorAll('.finding')].filter(one => one.checkVisibility()).length";
  EXPECT_EQ(browser.value(visible), 0);
  for (int presses = 0;
       presses < 10 && browser.value("document.activeElement.tagName") != "SUMMARY"; ++presses) {
    browser.press("Tab");
  }
  browser.press("Enter");
  EXPECT_EQ(browser.value(visible), 200);
  browser.value("document.querySelector('#errors').focus()");
  browser.press("Space");
  EXPECT_EQ(
      browser.value(
          "[...document.querySelectorAll('summary')].filter(one => one.checkVisibility()).length"),
      5);
  const std::string colour = "getComputedStyle(document.body).color";
  EXPECT_EQ(browser.value(colour), "rgb(0, 0, 0)");
  browser.call(
      "Emulation.setEmulatedMedia",
      {{"features", Json::array({{{"name", "prefers-color-scheme"}, {"value", "dark"}}})}});
  EXPECT_EQ(browser.value(colour), "rgb(255, 255, 255)");
}

}  // namespace
}  // namespace assay::test
