#include "base/text.h"
#include "process/sandbox.h"
#include "support/port.h"

namespace assay::test {
namespace {

constexpr std::string_view three_tests = R"sh(set -e
test "$(./c/prog 0)" = 0

test "$(./c/prog 21)" = 42

if ./c/prog -1; then exit 1; fi
)sh";

TEST_F(Port, NamesEachFaultOfThePacker) {
  REQUIRE_VALUES();
  copy_case("lzpack");
  program_path = "./c/lzpack";
  const Reply right = run("check");
  EXPECT_EQ(right.status, 0) << right.out << right.err;
  EXPECT_THAT(right.json["suspects"], IsEmpty());
  EXPECT_EQ(results(right).size(), 7);
  EXPECT_FALSE(fs::exists(workspace.path() / "c/lzpack") ||
               fs::exists(workspace.path() / "rust/target"));

  const std::string table = read_file(workspace.path() / "faults.tsv");
  const auto rows = split_lines(table);
  ASSERT_EQ(rows.size(), 7);
  for (const std::string_view row : rows | std::views::drop(1)) {
    const auto cells = split(row, "\t");
    ASSERT_EQ(workspace.shell(fmt::format("patch -p1 <faults/{}.patch", cells[0])).status, 0);
    const Reply reply = run("check");
    EXPECT_EQ(reply.status, 1) << row;
    EXPECT_EQ(first_suspect(reply), cells[1]);
    workspace.shell(fmt::format("patch -Rp1 <faults/{}.patch", cells[0]));
  }
}

TEST_F(Port, TakesLinesInAnotherOrderOnlyWhenAsked) {
  write_c(R"(int puts(const char *); int main(void) { puts("a"); puts("a"); puts("b"); })");
  write_rust(R"(fn main() { print!("b\na\na\n"); })");
  write_script("./c/prog | sort -u\n");
  const Reply strict = run("check");
  EXPECT_THAT(strict.json.at("tests").at(0).at("reason"), HasSubstr("--any-order"));
  EXPECT_THAT(results(run("check", {"--any-order"})), ElementsAre("pass"));
  workspace.write("assay.toml", "[port]\nany_order = true\n");
  EXPECT_THAT(results(run("check")), ElementsAre("pass"));
  workspace.write("assay.toml", "[port]\nany_order = 'yes'\n");
  EXPECT_THAT(workspace.run({"port", "check"}).err, HasSubstr(":2:13: expected true or false"));
  workspace.write("assay.toml", "");

  write_rust(R"(fn main() { print!("b\nb\na\n"); })");
  const Reply other = workspace.run({"port", "check", "--c", "c", "--rust", "rust", "--tests",
                                     script, "--program", program_path, "--any-order"});
  EXPECT_EQ(other.status, 1);
  EXPECT_THAT(other.out, HasSubstr("No test passes"));
}

TEST_F(Port, PassesIdiomaticPortsWhateverBuildsThem) {
  for (const auto& [name, path] : {std::pair("calc", "./c/calc"),
                                   {"tally", "./c/build/tally"},
                                   {"route", "./c/route"},
                                   {"quill", "./c/quill"}}) {
    workspace.shell("rm -rf c rust base_test.sh");
    copy_case(name);
    program_path = path;
    const Reply reply = run("check");
    ASSERT_EQ(reply.status, 0) << name << reply.out << reply.err;
    EXPECT_GE(results(reply).size(), 10);
    if (program_path == "./c/calc") {
      EXPECT_EQ(reply.json["unreached"].size(), 1);
      EXPECT_THAT(reply.finding("unreached")["message"].get<std::string>(), HasSubstr("factorial"));
    }
  }
}

TEST_F(Port, ShowsBothSidesOfTheSuspect) {
  REQUIRE_VALUES();
  write_pair("3 * n", three_tests);
  const Reply reply = run("check", {"--html", "flows.html"});
  EXPECT_THAT(results(reply), ElementsAre("pass", "fail", "pass"));
  const Json& suspect = reply.json["suspects"].at(0);
  EXPECT_EQ(suspect["function"], "prog::twice");
  EXPECT_EQ(suspect["file"], "rust/src/main.rs");
  EXPECT_EQ(suspect["line"], 1);
  EXPECT_EQ(suspect["c_line"], 3);
  EXPECT_THAT(suspect["call_path"], ElementsAre("prog::main", "prog::twice"));
  EXPECT_EQ(suspect["values"].back()["c"], "42");
  EXPECT_EQ(suspect["values"].back()["rust"], "63");
  const std::string page = read_file(workspace.path() / "flows.html");
  EXPECT_THAT(page, ::testing::ContainsRegex(
                        R"(twice\(n = 21\) &rarr; 42<td[^>]*>prog::twice\(n = 21\) &rarr; 63)"));
  EXPECT_THAT(page, HasSubstr("-&gt; i32"));
  EXPECT_THAT(page, Not(HasSubstr("never returns")));
}

TEST_F(Port, AWeakScriptHidesNothing) {
  write_pair("3 * n",
             "./c/prog 0 >/dev/null\n./c/prog 5 >/dev/null 2>&1\n./c/prog 6 | cat\nexit 0\n");
  EXPECT_THAT(results(run("check")), ElementsAre("pass", "fail", "fail"));
  write_rust(doubling_rust("std::process::exit(n)"));
  EXPECT_THAT(run("check").json["tests"][1]["reason"].get<std::string>(),
              HasSubstr("the port exited with status 5"));
}

TEST_F(Port, OutputCountsAsFarAsItGoes) {
  write_pair("", "./c/prog | head -1 >/dev/null\n\n./c/prog stop || true\n");
  write_c(
      "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v) { do { puts(\"12\"); "
      "fflush(stdout); } while (n < 2); abort(); }");
  const auto port = [&](int number) {
    write_rust(
        fmt::format("fn main() {{ loop {{ println!(\"{}\"); if std::env::args().len() > 1 {{ "
                    "std::process::abort() }} }} }}",
                    number));
    return results(run("check"));
  };
  EXPECT_THAT(port(12), ElementsAre("pass", "pass"));
  EXPECT_THAT(port(13), ElementsAre("fail", "fail"));
}

TEST_F(Port, AScriptCannotLoseThePortOrTheTracer) {
  write_pair("3 * n", "export LD_LIBRARY_PATH=/lib\n./c/prog 1\n\nmake -B -C c\n./c/prog 2\n");
  EXPECT_THAT(results(run("check")), ElementsAre("fail", "fail"));
}

TEST_F(Port, LeavesAScriptItsOwnVariablesStreamsAndWords) {
  write_pair("2 * n", R"sh(echo "=== FAILURE cases ==="
chance=$((RANDOM % 1000))
exec 3>&1 >got
./c/prog 1

./c/prog 2
exec >&3
echo "FAILED: 0 tests, by chance $chance"
[ "$(xargs <got)" = "2 4" ]
)sh");
  const Reply reply = run("check");
  EXPECT_EQ(reply.status, 0) << reply.out << reply.err;
}

TEST_F(Port, WritesOverNoFileOfTheUsers) {
  write_pair("2 * n", "./c/prog 1 >link\n");
  workspace.write("data", "mine");
  fs::create_symlink(workspace.path() / "data", workspace.path() / "link");
  EXPECT_EQ(run("check", {"--no-sandbox"}).status, 0);
  EXPECT_EQ(read_file(workspace.path() / "data"), "mine");
  EXPECT_THAT(run("check", {"--html", "test.sh"}).err, HasSubstr("will not overwrite"));
}

TEST_F(Port, StandardErrorMayDiffer) {
  write_pair(R"(eprintln!("doubling"); 2 * n)", "./c/prog 4 >out 2>&1\ngrep -q 8 out\n");
  const Reply reply = run("check");
  EXPECT_EQ(reply.status, 0) << reply.out;
}

TEST_F(Port, CountersTellWhichTestsFail) {
  write_pair(R"(if n % 2 == 1 { eprintln!("odd") } 2 * n)", R"sh(bad=0
quiet() { [ -z "$(./c/prog "$1" 2>&1 >/dev/null)" ] || bad=1; }
quiet 1
quiet 2
quiet 3
quiet 4
exit $bad
)sh");
  EXPECT_THAT(results(run("check")), ElementsAre("fail", "pass", "fail", "pass"));
}

TEST_F(Port, ATestThatFailsOnTheOriginalBlamesNobody) {
  write_pair("3 * n", "set -e\ntest \"$(./c/prog 0)\" = 0\ntest \"$(./c/prog 1)\" = 7\n");
  const Reply reply = run("check");
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(reply.json["suspects"], IsEmpty());
  EXPECT_EQ(reply.finding("fails-on-original")["line"], 4);

  write_script("test \"$(./c/prog 1)\" = 7\n");
  const Reply none = run("check");
  EXPECT_EQ(none.status, 2);
  EXPECT_THAT(none.err, HasSubstr("no test passes on the C program"));
}

TEST_F(Port, AnUnsteadyOriginalBlamesNobody) {
  write_pair("3 * n", "./c/prog 1 | grep -qx 2\n");
  write_c(R"(#include <stdio.h>
#include <time.h>
int main(void) { struct timespec t; clock_gettime(CLOCK_REALTIME, &t); printf("2\n%ld\n", t.tv_nsec); })");
  write_script("./c/prog 1 >out\ngrep -qx 2 out\n");
  const Reply reply = run("check");
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(reply.json["suspects"], IsEmpty());
  EXPECT_EQ(reply.finding("unstable-test")["level"], "error");
}

TEST_F(Port, AHangEndsAndLaterTestsRun) {
  write_pair("while n == 21 { std::hint::spin_loop() } 2 * n", three_tests);
  const Reply reply = run("check", {"--timeout", "4"});
  EXPECT_THAT(results(reply), ElementsAre("pass", "fail", "pass"));
  EXPECT_THAT(reply.json["tests"][1]["reason"].get<std::string>(), HasSubstr("time limit"));
  EXPECT_EQ(first_suspect(reply), "prog::twice");
}

TEST_F(Port, RefusesWhatItCannotCheck) {
  const auto expect_refusal = [&](std::string_view words) {
    const Reply reply = run("check");
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(reply.err, HasSubstr(words));
  };
  write_pair("2 * m", three_tests);
  expect_refusal("cannot find value `m`");
  write_script("echo fine\n");
  expect_refusal("never ran ./c/prog");
  write_script("if true; then\n./c/prog 1\n");
  expect_refusal("test.sh:4: syntax error");
  write_script(three_tests);
  write_c("int main(void) { return missing; }\n");
  expect_refusal("prog.c:1:25: error");
}

TEST_F(Port, TakesALibraryThatTheRestOfTheCCalls) {
  write_pair("", three_tests);
  fs::remove(workspace.path() / "rust/src/main.rs");
  write_rust("#[no_mangle]\npub extern \"C\" fn twice(n: i32) -> i32 { 2 * n }\n", "staticlib");
  const Reply right = run("check");
  EXPECT_EQ(right.status, 0) << right.err;
  write_rust("#[no_mangle]\npub extern \"C\" fn rust_twice(n: i32) -> i32 { n * n }\n", "cdylib");
  EXPECT_EQ(first_suspect(run("check")), "prog::rust_twice");
  write_rust("#[no_mangle]\npub extern \"C\" fn thrice(n: i32) -> i32 { 3 * n }\n", "staticlib");
  EXPECT_THAT(run("check").err, HasSubstr("exports none of the C program's functions"));
}

TEST_F(Port, TakesBuildScriptsAndFilesAsTheyAreSaved) {
  write_pair("3 * n", "");
  workspace.shell(
      "mkdir 'déjà vu' && mv c rust 'déjà vu' && cd 'déjà vu' && rm c/Makefile rust/Cargo.toml");
  workspace.write("déjà vu/c/c_build.sh", "#!/bin/sh\r\ngcc -O2 -s -static prog.c -o prog\r\n");
  workspace.write("déjà vu/rust/rust_build.sh",
                  "#!/bin/sh\nrustc -O --edition 2021 src/main.rs -o ported\n");
  workspace.write("déjà vu/test.sh",
                  "\xEF\xBB\xBF\r\n#!/bin/sh\r\nset -e\r\ntest \"$(./c/prog 2)\" = 4\r\n");
  const Reply reply = workspace.shell(
      "$ASSAY port check --c d*/c --rust d*/rust --tests d*/test.sh --program ./c/prog --json");
  EXPECT_EQ(first_suspect(reply), "main::twice");
}

TEST_F(Port, WorksUnderLandlockAndWithCallsOnly) {
  if (const std::string obstacle = process::obstacle_to(process::SandboxKind::Landlock);
      !obstacle.empty()) {
    GTEST_SKIP() << obstacle;
  }
  write_pair("[0, 2][n as usize]", "set -e\n./c/prog 1 >/tmp/out\n./c/prog 2 >/tmp/out\n");
  const Reply reply = run("check", {"--sandbox", "landlock", "--calls-only"});
  EXPECT_THAT(results(reply), ElementsAre("pass", "fail"));
  EXPECT_EQ(first_suspect(reply), "prog::twice");
}

TEST_F(Port, ComparesSavedFlows) {
  write_pair("3 * n", three_tests);
  const Reply recorded = run("record", {}, {"c"});
  EXPECT_EQ(recorded.json["calls"], 5);
  EXPECT_GT(recorded.json["bytes"], 0);
  EXPECT_THAT(read_file(workspace.path() / "golden/c/test2_golden_flow.txt"),
              HasSubstr("-> twice("));
  EXPECT_EQ(first_suspect(run("compare", {}, {"rust"})), "prog::twice");
  EXPECT_EQ(run("record", {}, {"rust"}).status, 1);
  EXPECT_EQ(first_suspect(workspace.run({"port", "compare", "--json"})), "prog::twice");

  write_script("./c/prog 1\n");
  EXPECT_THAT(run("compare", {}, {"rust"}).err, HasSubstr("record them again"));
  workspace.write("mine/c/notes.txt", "precious");
  EXPECT_EQ(run("record", {"--flows", "mine"}, {"c"}).status, 2);
  EXPECT_EQ(read_file(workspace.path() / "mine/c/notes.txt"), "precious");
}

TEST_F(Port, AnAuditRunsItOnlyWhenAsked) {
  write_pair("2 * n", three_tests);
  const std::string settings =
      "[port]\nc = 'c'\nrust = 'rust'\ntests = 'test.sh'\nprogram = './c/prog'\n[port.pairs]\n";
  workspace.write("assay.toml", settings + "twice = 'twice'\n");
  EXPECT_THAT(workspace.run({"audit"}).err, HasSubstr("--port"));
  const Reply reply = workspace.run({"audit", "--port", "--json"});
  EXPECT_EQ(reply.status, 0) << reply.out << reply.err;
  EXPECT_THAT(reply.json["jobs"].at(0)["pairs"],
              ::testing::Contains(Json{{"c", "twice"}, {"rust", "prog::twice"}}));
  workspace.write("assay.toml", settings + "twice = 'double'\n");
  EXPECT_THAT(workspace.run({"port", "check"}).err,
              HasSubstr("assay.toml:7:9: the port has no function `double`"));
}

}  // namespace
}  // namespace assay::test
