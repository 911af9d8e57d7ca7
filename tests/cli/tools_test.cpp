// What assay says of the tools that are installed, and of those that are not.
#include "process/tool.h"
#include "support/assay.h"
#include "support/samples.h"

namespace assay::test {
namespace {

using ::testing::MatchesRegex;

const Json& tool_in(const Reply& doctor, std::string_view name) {
  const Json& tools = doctor.json.at("tools");
  const auto found =
      std::ranges::find_if(tools, [&](const Json& tool) { return tool.at("name") == name; });
  return tools.at(found - tools.begin());
}

TEST(Tools, AnAuditGoesOnWithoutOne) {
  REQUIRE_TOOL("z3");
  Workspace work;
  work.keep_only_tools({"z3", "bwrap"});
  work.write("A.v", proved_coq);
  work.write("B.v", proved_coq);
  work.write("c.smt2", proved_smt);
  const Reply reply = work.run({"audit", "--json"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_EQ(reply.json.at("findings").size(), 1);
  EXPECT_EQ(reply.finding("cannot-run").at("level"), "error");
  EXPECT_THAT(reply.finding("cannot-run").at("message"), HasSubstr("apt-get install coq"));
  EXPECT_EQ(reply.file("B.v").at("verdict"), "unknown");
  EXPECT_EQ(reply.file("c.smt2").at("verdict"), "proved");
}

TEST(Tools, OneThatExitsWithoutAnAnswerProvesNothing) {
  Workspace work;
  work.keep_only_tools({"bwrap"});
  for (const char* tool : {"z3", "eprover", "cadical", "coqc", "coqchk", "coqtop"}) {
    write_file(work.outside() / "bin" / tool, "#!/bin/sh\n");
    fs::permissions(work.outside() / "bin" / tool, fs::perms::owner_all);
  }
  work.write("a.smt2", proved_smt);
  work.write("b.p", "fof(fine, conjecture, p => p).\n");
  work.write("c.cnf", "p cnf 1 2\n1 0\n-1 0\n");
  work.write("D.v", proved_coq);
  const Reply reply = work.run({"audit", "--json"});
  for (const char* file : {"a.smt2", "b.p", "c.cnf", "D.v"}) {
    EXPECT_EQ(reply.file(file).at("verdict"), "unknown") << file;
  }
}

TEST(Tools, TheAuditedTreeCannotSupplyOne) {
  Workspace work;
  work.write("z3", "#!/bin/sh\necho unsat\n");
  fs::permissions(work.path() / "z3", fs::perms::owner_all);
  work.write("a.smt2", refuted_smt);
  work.set("PATH", ".:");
  EXPECT_THAT(work.verify().err, HasSubstr("z3 or cvc5 is not installed"));
}

TEST(Tools, WithoutItsSandboxARunStops) {
  REQUIRE_TOOL("z3");
  Workspace work;
  work.keep_only_tools({"z3"});
  work.write("a.smt2", proved_smt);
  const Reply reply = work.verify({"--sandbox", "bubblewrap"});
  EXPECT_EQ(reply.status, 2);
  EXPECT_THAT(reply.err, HasSubstr("bwrap is not installed"));
  EXPECT_THAT(reply.err, HasSubstr("--no-sandbox"));
  EXPECT_EQ(work.run({"audit", "--sandbox", "bubblewrap"}).status, 1);
  EXPECT_EQ(work.run({"doctor", "--sandbox", "bubblewrap"}).status, 1);
  EXPECT_EQ(work.verify({"--no-sandbox"}).verdict(), "proved");
}

TEST(Doctor, GivesVersions) {
  const Workspace work;
  const Reply reply = work.run({"doctor", "--json"});
  EXPECT_EQ(reply.status, 0);
  EXPECT_EQ(reply.json.at("cache"), (work.outside() / "cache/assay").string());
  for (const std::string name :
       {"coqc", "agda", "z3", "cvc5", "eprover", "SPASS", "cadical", "metamath", "why3"}) {
    const Json& tool = tool_in(reply, name);
    EXPECT_EQ(tool.at("installed"), is_installed(name));
    if (is_installed(name)) {
      EXPECT_THAT(tool.at("version"), MatchesRegex(name + " (sc[0-9]+|[0-9]+(\\.[0-9]+)+)"));
    }
  }
}

TEST(Doctor, SaysHowToGetWhatIsMissing) {
  Workspace work;
  work.keep_only_tools({"bwrap"});
  const Reply reply = work.run({"doctor"});
  EXPECT_EQ(reply.status, 0);
  EXPECT_THAT(reply.out, HasSubstr("warning: no prover for Agda is installed [missing-prover]\n"
                                   "    next: apt-get install agda-bin\n"));
  EXPECT_EQ(work.run({"doctor", "--fail-on", "warning"}).status, 1);
}

TEST(Doctor, SaysWhenAToolDoesNotStart) {
  Workspace work;
  work.keep_only_tools({"bwrap"});
  write_file(work.outside() / "bin/z3",
             "#!/bin/sh\necho 'libz3.so.4.8: not found' >&2\nexit 127\n");
  fs::permissions(work.outside() / "bin/z3", fs::perms::owner_all);
  const Reply reply = work.run({"doctor", "--json"});
  EXPECT_EQ(reply.status, 0);
  EXPECT_EQ(reply.finding("broken-prover").at("level"), "warning");
  EXPECT_THAT(reply.finding("broken-prover").at("message"), HasSubstr("libz3.so.4.8: not found"));
}

}  // namespace
}  // namespace assay::test
