#include "base/text.h"
#include "support/port.h"

namespace assay::test {
namespace {

constexpr std::string_view hand_made = R"sh(#!/bin/bash
failed=0
mkdir -p flow_results
echo "Test 1 started"
LD_PRELOAD=libtracer.so TRACE_OUTPUT=$PWD/flow_results/test1_trace.log ./test_binaries/prog_t1 21 >/tmp/test1.out 2>&1
exit_code=$?
if [ $exit_code -eq 0 ] && grep -qx 42 /tmp/test1.out; then
  cp /tmp/test1.out flow_results/test1_success.log
  echo "Test 1 passed"
else
  cp /tmp/test1.out flow_results/test1_fail.log
  echo "Test 1 failed" >&2
  failed=1
fi
echo "Test 1 ended"
exit $failed
)sh";

struct Shape {
  std::string name;
  /// On a program that triples 2 and is otherwise right.
  std::string verdicts;
  std::string_view script;
};

const std::vector<Shape>& shapes() {
  static const std::vector<Shape> all{
      {"EvalWithCounters", "passed failed passed", R"sh(passed=0 total=0
check() {
  total=$((total + 1))
  if [ "$(eval "$1" 2>&1)" = "$2" ]; then passed=$((passed + 1)); fi
}
check "X=1 ./c/prog 1 | tr 2 b" b
check "./c/prog 2" 4
check "./c/prog '' " 0
[ $passed -eq $total ]
)sh"},
      {"ExitsEarlyWithATrap", "failed passed passed", R"sh(set -euo pipefail
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
PROG=$PWD/c/prog
die() { echo "$1"; exit 1; }
cd "$work"
"$PROG" 2 | tee four >/dev/null
grep -qx 4 four || die "not four"

# A here-document, and state from the test before.
"$PROG" >copy <<'END'
fi done }
END
test -s four && grep -q 'done }' copy

status=0
"$PROG" -1 || status=$?
test $status = 3
)sh"},
      {"ReadsItsOwnNameAndStatus", "passed failed", R"sh(fail=0
PATH=$PWD/c:$PATH
prog -1 2>err
[ $? = 3 ] && [ "$(cat err)" = "prog: negative" ] || fail=1

for n in 1 2 3; do
  bash -c "prog $n" >out$n
done
for n in 1 2 3; do [ "$(cat out$n)" = $((2 * n)) ] || fail=1; done
exit $fail
)sh"},
  };
  return all;
}

class EachShape : public Port, public ::testing::WithParamInterface<std::size_t> {};

INSTANTIATE_TEST_SUITE_P(, EachShape, ::testing::Range<std::size_t>(0, shapes().size()),
                         [](const auto& tested) { return shapes()[tested.param].name; });

TEST_P(EachShape, BecomesARunTestWithTheSameVerdicts) {
  const Shape& shape = shapes()[GetParam()];
  write_pair("if n == 2 { 6 } else { 2 * n }", shape.script);
  const Reply reply = run("reformat", {}, {"c"});
  ASSERT_EQ(reply.status, 0) << reply.out << reply.err;
  EXPECT_EQ(reply.json["method"], "statements") << reply.out;
  EXPECT_EQ(workspace.run({"port", "lint"}).status, 0);

  const Reply right =
      workspace.shell("gcc -g -finstrument-functions c/prog.c -o c/prog && ./run_test.sh");
  EXPECT_EQ(right.status, 0) << right.out << right.err;
  EXPECT_THAT(right.out, ::testing::StartsWith(
                             "Test 1 started\nTest 1 passed\nTest 1 ended\nTest 2 started\n"));
  EXPECT_THAT(workspace.run({"port", "show", "flow_results/test2_trace.log"}).out,
              HasSubstr("-> main()"));
  EXPECT_TRUE(fs::exists(workspace.path() / "flow_results/test2_success.log"));
  EXPECT_EQ(workspace
                .shell("cp /bin/false test_binaries/prog_t1; ./run_test.sh; status=$?; rm "
                       "test_binaries/prog_t1; exit $status")
                .status,
            1);

  const Reply wrong = workspace.shell(
      "sed 's/2 \\* n/n == 2 ? 6 : 2 * n/' c/prog.c | gcc -xc - -o c/prog; ./run_test.sh >said; "
      "status=$?;"
      "awk '/passed|failed/ { print $3 }' said | xargs; exit $status");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_EQ(wrong.out, shape.verdicts + "\n");
  EXPECT_THAT(wrong.err, ::testing::MatchesRegex("Test . failed\n"));
  EXPECT_EQ(workspace.shell("ls flow_results | grep -c -e success -e fail").out,
            fmt::format("{}\n", split(shape.verdicts).size()));

  script = "run_test.sh";
  EXPECT_EQ(first_suspect(run("check")), "prog::twice");
}

TEST_F(Port, NothingRunsAfterAFailedChangeOfFolder) {
  write_pair("2 * n",
             "set -e\n./c/prog 1\n\ncd elsewhere\n../c/prog 2\n\nrm -f precious\n../c/prog 3\n");
  workspace.write("elsewhere/file", "");
  ASSERT_EQ(run("reformat", {}, {"c"}).status, 0);
  const Reply reply =
      workspace.shell("gcc c/prog.c -o c/prog; rm -r elsewhere; touch precious; ./run_test.sh");
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(reply.out, HasSubstr("Test 3 failed"));
  EXPECT_TRUE(fs::exists(workspace.path() / "precious"));
}

TEST_F(Port, AScriptThatIsNotShellGoesToTheAgentOrRunsWhole) {
  REQUIRE_TOOL("perl");
  write_c(doubling_c);
  workspace.write("test.sh", "#!/usr/bin/perl\nexit(`./c/prog 21` eq \"42\\n\" ? 0 : 1);\n");
  const Reply whole = run("reformat", {}, {"c"});
  EXPECT_EQ(whole.json["method"], "whole") << whole.err;

  // This answer passes the program that prints a line too many, which the original does not.
  workspace.write("answer", hand_made);
  EXPECT_THAT(run("reformat", {"--agent", "cat answer"}, {"c"}).out,
              HasSubstr("the original fails and this passes"));
  workspace.shell(
      R"sh(sed -i 's|grep -qx 42 /tmp/test1.out|[ "$(cat /tmp/test1.out)" = 42 ]|' answer)sh");
  EXPECT_EQ(run("reformat", {"--agent", "cat answer"}, {"c"}).json["method"], "agent");
}

TEST_F(Port, AHandMadeScriptIsTakenAndNeverReplaced) {
  write_pair("3 * n", "./c/prog 1\n");
  workspace.write("run_test.sh", hand_made);
  EXPECT_EQ(run("reformat", {}, {"c"}).status, 2);
  script = "run_test.sh";
  EXPECT_EQ(run("lint").status, 0);
  EXPECT_EQ(run("reformat", {}, {"c"}).json["method"], "unchanged");
  EXPECT_EQ(read_file(workspace.path() / "run_test.sh"), hand_made);
  const Reply reply = run("check");
  EXPECT_THAT(results(reply), ElementsAre("fail"));
  EXPECT_EQ(first_suspect(reply), "prog::twice");
}

TEST_F(Port, LintNamesEachBreach) {
  workspace.write("good.sh", hand_made);
  for (const auto& [edit, rule] : {std::pair("2d", "prologue"),
                                   {"3d", "prologue"},
                                   {"$d", "epilogue"},
                                   {"1a set -e", "stops-early"},
                                   {"s/_t1/_t2/", "per-test-binary"},
                                   {"s/LD_PRELOAD=[^ ]*//", "preload"},
                                   {"s/test1_trace/trace/", "trace-output"},
                                   {"/passed/d", "passed-line"},
                                   {"s/>&2//", "failed-line"},
                                   {"/ended/s/^/#/", "ended-line"},
                                   {"/_success/d", "success-log"},
                                   {"/_fail.log/d", "fail-log"},
                                   {"/failed=1/d", "exit-status"},
                                   {"5s/$/ || true/", "hidden-status"},
                                   {"s/\\([ t]\\)1\\([ _.]\\)/\\12\\2/g", "numbering"},
                                   {"/started/d", "started-line"}}) {
    const Reply reply = workspace.shell(
        fmt::format("sed '{}' good.sh >bad.sh; $ASSAY port lint bad.sh --json", edit));
    EXPECT_EQ(reply.status, 1) << edit << reply.err;
    ASSERT_EQ(reply.json["findings"].size(), 1) << edit << reply.out;
    EXPECT_EQ(reply.json["findings"][0]["rule"], rule) << edit;
  }
}

}  // namespace
}  // namespace assay::test
