#include <fmt/format.h>

#include "support/assay.h"
#include "support/samples.h"

namespace assay::test {
namespace {

class Settings : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("z3");
    work.write("a.smt2", proved_smt);
  }

  void write_own(std::string_view text) const {
    write_file(work.outside() / "config/assay/assay.toml", text);
  }

  /// What assay says of this project file, from its name on.
  std::string complaint_about(std::string_view text) const {
    work.write("assay.toml", text);
    const Reply reply = work.run({"audit"});
    EXPECT_EQ(reply.status, 2) << text;
    return reply.err.substr(std::min(reply.err.find("assay.toml"), reply.err.size()));
  }

  Workspace work;
};

TEST_F(Settings, AFlagOverridesTheProjectWhichOverridesTheUser) {
  const auto complaint = [&](std::vector<std::string> flags) {
    return work.verify(std::move(flags)).finding("low-trust").at("message");
  };
  write_own("[verify]\nmin_trust = 3\n");
  work.write("assay.toml", "jobs = 1\n");
  EXPECT_EQ(complaint({}), "proved with trust 2, but 3 is required");
  work.write("assay.toml", "[verify]\nmin_trust = 4\n");
  EXPECT_EQ(complaint({}), "proved with trust 2, but 4 is required");
  EXPECT_EQ(complaint({"--min-trust", "5"}), "proved with trust 2, but 5 is required");
}

TEST_F(Settings, TooLittleTrustFailsTheRunAndKeepsTheVerdict) {
  for (const char* job : {"verify", "audit"}) {
    EXPECT_EQ(work.run({job, "--min-trust", "2"}).status, 0);
    const Reply reply = work.run({job, "--json", "--min-trust", "3"});
    EXPECT_EQ(reply.status, 1);
    EXPECT_EQ(reply.verdict(), "proved");
  }
}

TEST_F(Settings, FailOnChangesOnlyTheStatus) {
  work.write("assay.toml", "[verify]\nallow_axioms = [\"gives_a_note\"]\n");
  EXPECT_EQ(work.verify({"--fail-on", "warning"}).status, 0);
  work.write("b.smt2", refuted_smt);
  EXPECT_EQ(work.verify().status, 1);
  EXPECT_EQ(work.verify({"--fail-on", "warning"}).status, 1);
  const Reply reply = work.verify({"--fail-on", "Never"});
  EXPECT_EQ(reply.status, 0);
  EXPECT_EQ(reply.verdict(), "refuted");
  write_own("fail_on = \"never\"\n");
  EXPECT_EQ(work.run({"audit"}).status, 0);
  EXPECT_EQ(work.run({"audit", "--fail-on", "error"}).status, 1);
}

TEST_F(Settings, AProjectCannotWeakenTheSandboxOrLetErrorsPass) {
  EXPECT_THAT(complaint_about("sandbox = \"none\""),
              HasSubstr("assay.toml:1:1: a project's settings cannot change the sandbox"));
  EXPECT_THAT(complaint_about("readable = [\"/\"]"), HasSubstr("cannot widen the sandbox"));
  EXPECT_THAT(complaint_about("fail_on = \"NEVER\""), HasSubstr("cannot let errors pass"));
  fs::remove(work.path() / "assay.toml");
  write_own("sandbox = \"none\"\n");
  EXPECT_EQ(work.run({"doctor", "--json"}).json.at("sandbox"), "none");
}

TEST_F(Settings, AFaultNamesItsPlaceAndShowsItsLine) {
  EXPECT_EQ(complaint_about("# limits\r\njobs = 0\r\n"),
            "assay.toml:2:8: expected a number from 1 to 1024\n     2 | jobs = 0\n");
  for (const auto& [text, expected] : std::map<std::string, std::string>{
           {"\n\ntimeout = = 1", ":3:11: "},
           {"timeout = nan", ":1:11: expected a number"},
           {"jobs = 1.5", ":1:8: expected a number"},
           {"jobs = -1", ":1:8: expected a number"},
           {"memory = \"4G\"", ":1:10: expected a number"},
           {"  time_out = 1", ":1:3: unknown setting `time_out`"},
           {"fail_on = 1", R"(:1:11: expected one of "error", "never", "warning")"},
           {"exclude = \"old\"", ":1:11: expected a list of strings"},
           {"[verify]\nallow_axioms = [\"a\", 1]", ":2:22: expected a list of strings"},
           {"[verify]\njobs = 1", ":2:1: unknown setting `jobs`"},
           {"\xFF\xFE", ":1:1: "}}) {
    EXPECT_THAT(complaint_about(text), ::testing::StartsWith("assay.toml" + expected));
  }
}

TEST_F(Settings, AProjectsFileIsFoundFromBelowButNotPastARepository) {
  work.write("assay.toml", "[verify]\nmin_trust = 3\n");
  work.write("inner/deep/a.smt2", proved_smt);
  EXPECT_EQ(work.verify({"inner/deep/a.smt2"}).status, 1);
  work.write("inner/.git", "");
  EXPECT_EQ(work.verify({"inner/deep/a.smt2"}).status, 0);
}

TEST_F(Settings, ALinkDoesNotMakeAnErrorQuoteAFileOutside) {
  write_file(work.outside() / "diary", "private words");
  fs::create_symlink(work.outside() / "diary", work.path() / "assay.toml");
  const Reply reply = work.verify();
  EXPECT_EQ(reply.status, 2);
  EXPECT_THAT(reply.err, HasSubstr("is a link that leads out of its project"));

  REQUIRE_TOOL("coqc");
  fs::remove(work.path() / "assay.toml");
  write_file(work.outside() / "diary", "-private words");
  fs::create_symlink(work.outside() / "diary", work.path() / "_CoqProject");
  work.write("A.v", proved_coq);
  const Reply audit = work.run({"audit"});
  EXPECT_EQ(audit.status, 1);
  EXPECT_THAT(audit.out + audit.err, Not(HasSubstr("private")));
}

TEST_F(Settings, ABadFlagIsStatusTwoAndIsNamed) {
  for (const auto& [flag, value] :
       std::vector<std::pair<std::string, std::string>>{{"--jobs", "0"},
                                                        {"--timeout", "-1"},
                                                        {"--timeout", "nan"},
                                                        {"--timeout", ""},
                                                        {"--memory", "-1"},
                                                        {"--min-trust", "6"},
                                                        {"--min-trust", ""},
                                                        {"--fail-on", "sometimes"},
                                                        {"--prover", "hol"},
                                                        {"--absent", "."}}) {
    const Reply reply = work.verify({flag, value});
    EXPECT_EQ(reply.status, 2) << flag << ' ' << value;
    EXPECT_THAT(reply.err, HasSubstr(flag));
  }
  EXPECT_EQ(work.run({}).status, 2);
}

}  // namespace
}  // namespace assay::test
