#include <thread>

#include "base/text.h"
#include "support/formats.h"
#include "support/samples.h"

namespace assay::test {
namespace {

/// Each job that ran, with the files or packages that it took.
std::vector<std::string> covered(const Reply& reply) {
  std::set<std::string> found;
  for (const Json& job : reply.json.at("jobs")) {
    for (const auto& [list, field] :
         {std::pair("results", "path"), {"tests", "package"}, {"scores", "path"}}) {
      for (const Json& item : job.value(list, Json::array())) {
        found.insert(job.at("job").get<std::string>() + ' ' + item.at(field).get<std::string>());
      }
    }
  }
  return {found.begin(), found.end()};
}

void commit(const Workspace& work) {
  ASSERT_EQ(work.shell("git init -q && git add -A && git -c user.name=t -c user.email=t@t.test "
                       "commit -qm t")
                .status,
            0);
}

void append(const Workspace& work, const char* file, const std::string& text) {
  work.write(file, read_file(work.path() / file) + text);
}

void write_package(const Workspace& work, const fs::path& folder, std::string_view name,
                   std::string_view body, std::string_view dependency = "") {
  work.write(folder / "Move.toml",
             fmt::format("[package]\nname = \"{}\"\nversion = \"1.0.0\"\n[dependencies]\n{}\n",
                         name, dependency));
  work.write(folder / "sources/m.move", fmt::format("module 0x7::{} {{ {} }}\n", name, body));
}

TEST(Audit, ShowsEachPieceOfEvidenceOnALine) {
  REQUIRE_TOOL("z3");
  const Workspace work;
  write_mixed_tree(work);
  const Reply reply = work.run({"audit"});
  EXPECT_EQ(reply.status, 1);
  for (const char* row :
       {R"(verify +proofs +2 claims in smt +refuted; 1 of 2 proved)",
        R"(test +move +7 tests +7 pass)", R"(test +model/Race.pproj +1 test +1 fail)",
        R"(mutate +move +its tests notice faults +91.9%; 126 killed, 8 survived)",
        "next: move/sources/house.move:28: write a test"}) {
    EXPECT_THAT(reply.out, ::testing::ContainsRegex(row));
  }
  EXPECT_THAT(reply.out, Not(HasSubstr("[mutant-survived]")));
  EXPECT_THAT(work.run({"audit", "--all"}).out, HasSubstr("[mutant-survived]"));
}

TEST(Audit, CountsEachProjectsOwnMutantsThoughTheyShareAFolder) {
  const Workspace work;
  for (const auto& [name, body] :
       {std::pair("One", "n = 1; assert n == 1;"), {"Two", "n = 1; n = n + 1; assert n == 2;"}}) {
    work.write(
        fmt::format("{}.pproj", name),
        fmt::format("<Project><InputFiles><PFile>./{}.p</PFile></InputFiles></Project>\n", name));
    work.write(fmt::format("{}.p", name),
               fmt::format("machine Main {{ start state S {{ entry {{ new Work(); }} }} }}\n"
                           "machine Work {{ var n: int; start state S {{ entry {{ {} }} }} }}\n"
                           "test tc [main=Main]: {{ Main, Work }};\n",
                           body));
  }
  const Reply reply = work.run({"audit"});
  for (const std::string project : {"One.pproj", "Two.pproj"}) {
    const int killed = work.run({"mutate", "--json", project}).json.at("killed");
    EXPECT_THAT(reply.out, ::testing::ContainsRegex(
                               fmt::format("mutate +{} [^;]+; {} killed", project, killed)));
  }
}

TEST(Audit, SaysWhatTheBudgetCutAndKeepsTheRest) {
  REQUIRE_TOOL("z3");
  REQUIRE_TOOL("coqc");
  const Workspace work;
  fs::copy(source_root() / "examples/move", work.path() / "move", fs::copy_options::recursive);
  work.write("slow.v", looping_coq);
  work.write("quick.smt2", proved_smt);
  const Reply reply = work.run({"audit", "--json", "--budget", "8", "-j1", "--timeout", "500"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(covered(reply), ElementsAre("test move", "verify quick.smt2", "verify slow.v"));
  EXPECT_EQ(reply.file("quick.smt2").at("verdict"), "proved");
  EXPECT_EQ(reply.file("slow.v").at("verdict"), "unknown");
  EXPECT_EQ(reply.finding("budget").at("level"), "warning");
  EXPECT_EQ(reply.json.at("unfinished").at(0).at("reason"), "the budget ran out before mutate");
  EXPECT_TRUE(fs::is_empty(work.outside() / "tmp"));

  const Reply none = work.run({"audit", "--budget", "0", "--write-baseline", "accepted.json"});
  EXPECT_EQ(none.status, 1);
  EXPECT_THAT(none.out, HasSubstr("error: the budget ran out before verify"));
}

TEST(Audit, ABudgetThatLeavesNoResultIsNoPass) {
  const Workspace work;
  work.write("a.py", "import b\n");
  work.write("b.py", "import a\n");
  const Reply reply = work.run({"audit", "--json", "--budget", "0"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_EQ(reply.finding("budget").at("level"), "error");
}

TEST(Audit, TakesOnlyWhatAChangeCanAffect) {
  for (const char* tool : {"z3", "coqc", "eprover", "git"}) {
    REQUIRE_TOOL(tool);
  }
  const Workspace work;
  fs::copy(source_root() / "examples/move", work.path() / "move", fs::copy_options::recursive);
  work.write("one.smt2", proved_smt);
  work.write("two.smt2", proved_smt);
  work.write("coq/_CoqProject", "-Q . L\n");
  work.write("coq/Base.v", "Definition n := 1.\n");
  work.write("coq/Middle.v", "Require Export L.Base.\n");
  work.write("coq/Top.v", "Require Import L.Middle.\nTheorem t : n = 1. reflexivity. Qed.\n");
  work.write("coq/Apart.v", "Definition m := 1.\n");
  work.write("inner.ax", "fof(a, axiom, p).\n");
  work.write("outer.ax", "include('inner.ax').\n");
  work.write("goal.p", "include('outer.ax').\nfof(g, conjecture, p).\n");
  commit(work);
  const auto after = [&](const std::string& change, int status) {
    EXPECT_EQ(work.shell("git checkout -q . && git clean -fdq && " + change).status, 0);
    const Reply reply = work.run({"audit", "--json", "--since", "HEAD"});
    EXPECT_EQ(reply.status, status) << change << reply.err << reply.out;
    return covered(reply);
  };
  EXPECT_THAT(after("touch one.smt2; echo hello >NOTES", 0), IsEmpty());
  EXPECT_THAT(after("echo >>one.smt2; cp two.smt2 new.smt2", 0),
              ElementsAre("verify new.smt2", "verify one.smt2"));
  EXPECT_THAT(after("sed -i s/1/2/ coq/Base.v", 1),
              ElementsAre("verify coq/Base.v", "verify coq/Middle.v", "verify coq/Top.v"));
  EXPECT_THAT(after("rm coq/Base.v", 1), ElementsAre("verify coq/Middle.v", "verify coq/Top.v"));
  EXPECT_THAT(after("echo >>coq/Apart.v", 0), ElementsAre("verify coq/Apart.v"));
  EXPECT_EQ(after("echo >>coq/_CoqProject", 0).size(), 4);
  EXPECT_THAT(after("sed -i s/p/q/ inner.ax", 1), ElementsAre("verify goal.p"));
  EXPECT_THAT(after("for f in move/std/sources/*; do echo >>$f; done", 0),
              ElementsAre("mutate move", "test move"));
  EXPECT_THAT(work.run({"audit", "--since", "nowhere"}).err, HasSubstr("`nowhere`"));
}

TEST(Audit, FollowsAChangeIntoThePackagesThatDependOnIt) {
  REQUIRE_TOOL("git");
  const Workspace work;
  for (const auto& [name, dependency] :
       {std::pair("base", ""), {"middle", "base"}, {"top", "middle"}, {"apart", ""}}) {
    write_package(
        work, name, name, "#[test] fun t() {}",
        *dependency == '\0' ? "" : fmt::format("{0} = {{ local = \"../{0}/\" }}", dependency));
  }
  commit(work);
  append(work, "base/sources/m.move", "\n");
  EXPECT_THAT(covered(work.run({"audit", "--json", "--since", "HEAD"})),
              ElementsAre("test base", "test middle", "test top"));
}

TEST(Audit, FollowsAChangeThroughLinksSubmodulesAndSettings) {
  REQUIRE_TOOL("git");
  Workspace work;
  // What is chosen shows as well with no prover.
  work.keep_only_tools({"git", "bwrap", "ln", "mv"});
  write_package(work, "app", "app", "#[test] fun t() {}");
  work.write("facts.ax", "fof(a, axiom, p).\n");
  work.write("goal.p", "include('alias.ax').\nfof(g, conjecture, p).\n");
  work.write(".gitattributes", "*.p -diff\n");
  work.write("lib/Base.v", "Definition n := 1.\n");
  work.write("sub/Inner.v", "Definition m := 1.\n");
  work.write("sub/User.v", "Require Import Outer.\n");
  work.write("Outer.v", "Definition k := 1.\n");
  work.write("Top.v", "Require Import Base Inner.\n");
  work.write("a.ts", "import './b';\n");
  work.write("b.ts", "");
  ASSERT_EQ(work.shell("mv app/sources/m.move . && ln -s ../../m.move app/sources && ln -s "
                       "facts.ax alias.ax && git init -q && git config color.ui always")
                .status,
            0);
  const auto after = [&](const std::string& change) {
    EXPECT_EQ(work.shell(change).status, 0);
    const Reply reply = work.run({"audit", "--json", "--since", "HEAD"});
    work.shell("git checkout -q . && git clean -fdq");
    return reply;
  };
  EXPECT_EQ(covered(work.run({"audit", "--json", "--since", "HEAD"})).size(), 7);
  ASSERT_EQ(work.shell("cd sub && git init -q && git add . && git -c user.name=t -c "
                       "user.email=t@t.test commit -qm t")
                .status,
            0);
  commit(work);
  EXPECT_THAT(covered(after("echo >>m.move")), ElementsAre("test app"));
  EXPECT_THAT(covered(after("echo >>Outer.v")), ElementsAre("verify Outer.v", "verify sub/User.v"));
  EXPECT_THAT(covered(after("echo >>facts.ax")), ElementsAre("verify goal.p"));
  EXPECT_THAT(covered(after("echo >lib/_CoqProject")),
              ElementsAre("verify Top.v", "verify lib/Base.v"));
  EXPECT_EQ(after("echo {} >tsconfig.json").json.at("jobs").at(0).at("job"), "tunnel");
  EXPECT_THAT(covered(after("echo >>sub/Inner.v")), ::testing::Contains("verify Top.v"));
}

TEST(Audit, ABaselineHidesNothingThatWasNotChecked) {
  REQUIRE_TOOL("z3");
  const Workspace work;
  const std::string broken = "(assert absent)\n(check-sat)\n";
  work.write("a.smt2", broken);
  ASSERT_EQ(work.run({"audit", "--write-baseline", "base.json", "--markdown", "../r.md"}).status,
            0);
  EXPECT_THAT(read_file(work.outside() / "r.md"), HasSubstr("| warning | `verify` | `a.smt2`"));
  const auto gate = [&] { return work.run({"audit", "--baseline", "base.json"}).status; };
  work.write("a.smt2", "\r\n" + broken);
  EXPECT_EQ(gate(), 0);
  append(work, "a.smt2", std::string(refuted_smt));
  EXPECT_EQ(gate(), 1);

  const std::string accepted = read_file(work.path() / "base.json");
  write_package(work, "app", "app", "#[test] fun t() {}", "lib = { git = '../absent', rev = 'x' }");
  const Reply reply = work.run({"audit", "--write-baseline", "base.json"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(reply.err, HasSubstr("base.json is left as it was"));
  EXPECT_EQ(read_file(work.path() / "base.json"), accepted);
}

TEST(Audit, ABaselineAcceptsNoPackageThatDoesNotCompile) {
  const Workspace work;
  write_package(work, "app", "app", "fun one(): u64 { 1 } #[test] fun t() { one(); }");
  ASSERT_EQ(work.run({"audit", "--write-baseline", "base.json"}).status, 0);
  const std::string accepted = read_file(work.path() / "base.json");
  write_package(work, "app", "app", "fun one(): u64 { 1 } #[test] fun t() { two(); }");
  EXPECT_EQ(work.run({"audit", "--write-baseline", "base.json"}).status, 1);
  EXPECT_EQ(read_file(work.path() / "base.json"), accepted);
  const Reply reply = work.run({"audit", "--json", "--baseline", "base.json"});
  EXPECT_FALSE(reply.json.at("baseline").contains("gone"));
}

TEST(Audit, ABaselineAcceptsOnlyTheBlockedProofsThatItHasSeen) {
  REQUIRE_TOOL("coqc");
  REQUIRE_TOOL("git");
  const Workspace work;
  const std::string blocked = "Require Import Broken.\nTheorem t : True. exact I. Qed.\n";
  work.write("_CoqProject", "-R . P\n");
  work.write("Broken.v", "Definition n := absent.\n");
  work.write("A.v", blocked);
  work.write("B.v", blocked);
  ASSERT_EQ(work.run({"audit", "--write-baseline", "base.json"}).status, 0);
  commit(work);
  const auto gate = [&] { return work.run({"audit", "--baseline", "base.json"}); };
  EXPECT_EQ(gate().status, 0);

  append(work, "A.v", "\n");
  const Reply partial = work.run({"audit", "--baseline", "base.json", "--since", "HEAD"});
  EXPECT_EQ(partial.status, 0) << partial.out;
  EXPECT_THAT(partial.out, Not(HasSubstr("have gone")));
  work.write("New.v", blocked);
  EXPECT_EQ(gate().status, 1);
  EXPECT_THAT(gate().out, ::testing::ContainsRegex("New.v.*error.*not checked"));
  fs::remove(work.path() / "New.v");
  append(work, "B.v", "Theorem f : False. Admitted.\n");
  EXPECT_EQ(gate().status, 1);
}

TEST(Audit, ABaselineAcceptsOldFindingsAndFailsOnNewOnes) {
  REQUIRE_TOOL("coqc");
  REQUIRE_TOOL("z3");
  const Workspace work;
  write_mixed_tree(work);
  const std::string axioms = "Axiom a : True.\nAxiom b : True.\n";
  work.write("A.v", axioms + "Theorem t : True /\\ True.\nexact (conj a I). Qed.\n");
  ASSERT_EQ(work.run({"audit"}).status, 1);
  ASSERT_EQ(work.run({"audit", "--write-baseline", "base.json"}).status, 0);
  const auto gate = [&] { return work.run({"audit", "--json", "--baseline", "base.json"}); };

  const std::string house = read_file(work.path() / "move/sources/house.move");
  work.write("move/sources/house.move", "\n\n" + house);
  work.write("A.v", "\r\n\r\n" + read_file(work.path() / "A.v"));
  const Reply moved = gate();
  EXPECT_EQ(moved.status, 0) << moved.out;
  EXPECT_EQ(moved.json.at("baseline").at("gone"), 0);
  EXPECT_EQ(moved.finding("axiom").at("level"), "note");

  work.write("A.v", axioms + "Theorem t : True /\\ True.\nexact (conj a b). Qed.\n");
  EXPECT_EQ(gate().status, 1);
  work.write("A.v", proved_coq);
  EXPECT_EQ(gate().json.at("baseline").at("gone"), 1);
  work.write("move/sources/more.move", "module 0xa0c::more { public fun one(): u64 { 1 } }\n");
  EXPECT_EQ(gate().status, 1);
  EXPECT_THAT(work.run({"audit", "--baseline", "base.json"}).out,
              ::testing::ContainsRegex("more.move:1:[0-9]+: warning"));

  work.write("base.json", "<<<<<<< HEAD\n");
  EXPECT_THAT(gate().err, HasSubstr("base.json is not what --write-baseline writes"));
  EXPECT_THAT(work.run({"audit", "--write-baseline", "A.v"}).err, HasSubstr("did not write"));
}

TEST(Audit, RecallsAJobOnlyWhileAllThatItReadIsUnchanged) {
  Workspace work;
  work.keep_only_tools({});
  fs::copy(source_root() / "examples/move", work.path() / "move", fs::copy_options::recursive);
  const auto test_job = [&](std::vector<std::string> arguments = {}) {
    // A file that was written a moment ago is not trusted to have settled.
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    arguments.insert(arguments.begin(), {"audit", "--json"});
    return work.run(arguments).json.at("jobs").at(0);
  };
  const Json first = test_job();
  Json second = test_job();
  EXPECT_EQ(second.erase("recalled"), 1);
  EXPECT_EQ(second, first);
  EXPECT_FALSE(test_job({"--no-cache"}).contains("recalled"));
  EXPECT_EQ(test_job({"--filter", "twice"}).at("tests").size(), 1);
  work.write("move/tests/deep/more.move", "module 0xa0c::more { #[test] fun t() {} }\n");
  EXPECT_EQ(test_job().at("tests").size(), 8);
  work.write("move/tests/deep/more.move", "module 0xa0c::more { #[test] fun t() { abort 1 } }\n");
  EXPECT_THAT(test_job().dump(), HasSubstr(R"("result":"fail")"));
}

TEST(Audit, RecallsNothingOnceAPackageLeadsToOtherSources) {
  Workspace work;
  work.keep_only_tools({});
  write_package(work, "one", "lib", "public fun n(): u64 { 1 }");
  write_package(work, "two", "lib", "public fun n(): u64 { 2 }");
  write_package(work, "app", "app", "#[test] fun t() { assert!(0x7::lib::n() == 1, 0) }",
                "lib = { local = '../lib' }");
  fs::create_directories(work.path() / "one/sources/empty");
  const auto status_with = [&](const char* version) {
    fs::remove(work.path() / "lib");
    fs::create_directory_symlink(version, work.path() / "lib");
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    return work.run({"audit", "app"}).status;
  };
  EXPECT_EQ(status_with("one"), 0);
  EXPECT_EQ(status_with("two"), 1);
  work.write("one/sources/empty/more.move", "module {");
  EXPECT_EQ(status_with("one"), 1);
}

TEST(Audit, WatchesWhatTheSettingsNoLongerExclude) {
  const Workspace work;
  write_package(work, "tree/app", "app", "#[test] fun t() {}");
  work.write("assay.toml", "exclude = ['app/']\n");
  const Reply reply = work.shell(R"sh(
    touch out; timeout 60 "$ASSAY" audit tree --watch --json >out 2>&1 &
    await() { until grep -q "$1" out; do kill -0 $! || exit; sleep 0.05; done; }
    await waiting; echo >assay.toml
    await '"result":"pass"'; sed -i 's/{}/{ abort 1 }/' tree/app/sources/m.move
    await '"result":"fail"'; kill $!; wait $!; echo seen)sh");
  EXPECT_EQ(reply.out, "seen\n");
}

TEST(Audit, RunsAgainWhenAFileIsSaved) {
  REQUIRE_TOOL("z3");
  const Workspace work;
  work.write("a.smt2", proved_smt);
  const Reply reply = work.shell(R"sh(
    runs() { until [ "$(grep -c waiting log)" = "$1" ]; do sleep 0.05; done; }
    touch log; "$ASSAY" audit --watch --json --html page.html >out 2>log &
    runs 1; echo '(check-sat)(' >>a.smt2
    runs 2; echo '[' >assay.toml
    runs 3; sleep 0.5; kill $!; wait $!; echo $? "$(grep -c waiting log)"
    jq -r '.jobs[0].verdict' out; cat log >&2)sh");
  EXPECT_EQ(reply.out, "143 3\nproved\nrejected\n");
  EXPECT_THAT(reply.err, HasSubstr("assay.toml:1"));
}

TEST(Audit, InitWritesSettingsThatWorkWithOrWithoutTheirComments) {
  REQUIRE_TOOL("z3");
  const Workspace work;
  work.write("a.smt2", proved_smt);
  ASSERT_EQ(work.run({"init"}).status, 0);
  EXPECT_EQ(work.run({"audit"}).status, 0);
  EXPECT_THAT(work.run({"init"}).err, HasSubstr("already there"));
  ASSERT_EQ(work.shell("sed -i -E 's/^# ([a-z_]+ = )/\\1/' assay.toml").status, 0);
  const Reply reply = work.run({"audit"});
  EXPECT_EQ(reply.status, 0) << reply.err;
  EXPECT_THAT(reply.out, HasSubstr("functional_extensionality"));
}

}  // namespace
}  // namespace assay::test
