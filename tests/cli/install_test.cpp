#include "support/formats.h"
#include "support/full_run.h"
#include "support/samples.h"

namespace assay::test {
namespace {

/// With assay installed under `outside`, and first on PATH.
class Installed : public ::testing::Test {
 protected:
  void SetUp() override {
    const Reply reply = work.shell(fmt::format("cmake --install '{}' --prefix '{}'",
                                               build_folder().string(), prefix().string()));
    ASSERT_EQ(reply.status, 0) << reply.err;
    work.set("PATH", (prefix() / "bin").string() + ':' + work.environment().at("PATH"));
    work.set("PREFIX", prefix());
    work.set("SOURCE", source_root());
  }

  static fs::path build_folder() { return program().parent_path().parent_path(); }
  fs::path prefix() const { return work.outside() / "an install"; }

  Workspace work;  // NOLINT(misc-non-private-member-variables-in-classes)
};

TEST_F(Installed, CanBeCalledFromC) {
#ifdef __SANITIZE_ADDRESS__
  work.set("SANITIZING_CC", "clang-22 -fsanitize=address,undefined -fsanitize-link-c++-runtime");
#endif
  REQUIRE_TOOL("z3");
  work.write("good.smt2", proved_smt);
  const Reply built = work.shell(R"(${SANITIZING_CC-cc} -std=c99 -Wall -Wextra -Werror -o call \
    "$SOURCE/examples/ci/call.c" -I "$PREFIX/include" -L "$PREFIX/lib" -Wl,-rpath,"$PREFIX/lib" -lassay)");
  ASSERT_EQ(built.status, 0) << built.err;
  const auto call = [&](const char* job, const std::string& arguments, int status) {
    Reply reply = work.shell(fmt::format("./call {} '{}'", job, arguments));
    EXPECT_EQ(reply.status, status) << reply.out;
    return reply;
  };
  EXPECT_EQ(call("audit", "{}", 0).verdict(), "proved");
  EXPECT_EQ(call("verify", Json{{"content", refuted_smt}}.dump(), 1).verdict(), "refuted");
  EXPECT_THAT(call("verify", "{", 2).json.at("error").dump(), HasSubstr("parse error"));
  EXPECT_THAT(call("serve", "{}", 2).json.at("error").dump(), HasSubstr("no call `serve`"));
  EXPECT_EQ(
      work.shell(
              R"sh(mkdir slow; echo 'machine Main { start state S { entry { send this, halt; } } }' >slow/a.p
    ./call test '{"path": "slow", "schedules": 0, "timeout": 500}' >/dev/null &
    until job=$(tr -d ' ' </proc/$!/task/$!/children); [[ $job && $(ls "$TMPDIR") ]]; do kill -0 $! || exit; sleep 0.02; done
    kill -9 $!; timeout 20 sh -c "while [ -e /proc/$job/cwd ]; do sleep 0.02; done" && echo ended)sh")
          .out,
      "ended\n");
  fs::remove(prefix() / "bin/assay");
  EXPECT_THAT(call("audit", "{}", 2).json.at("error").dump(), HasSubstr("cannot start"));
}

TEST_F(Installed, HasAManualCompletionsAndNotices) {
  EXPECT_THAT(read_file(prefix() / "share/man/man1/assay.1"), HasSubstr(R"("assay port check")"));
  EXPECT_TRUE(fs::exists(prefix() / "lib/libtracer.so"));
  EXPECT_THAT(read_file(prefix() / "share/doc/assay/licences/tree-sitter"), HasSubstr("MIT"));
  EXPECT_EQ(work.shell(R"(. "$PREFIX/share/bash-completion/completions/assay"
    try() { COMP_WORDS=(assay "$@") COMP_CWORD=$#; _assay; echo "${COMPREPLY[*]}"; }
    try ve; try audit --bu; try port ref; try tunnel st; try port check --pro; try verify --no-s)")
                .out,
            "verify\n--budget\nreformat\nstatic\n--program\n--no-sandbox\n");
}

TEST_F(Installed, RunsAsAGitHubAction) {
  REQUIRE_TOOL("z3");
  work.write("my proofs/bad.smt2", refuted_smt);
  const Reply reply = work.shell(R"(RUNNER_TEMP=$TMPDIR GITHUB_OUTPUT=outputs \
    GITHUB_STEP_SUMMARY=summary INPUT_PATH='my proofs' INPUT_BUDGET=300 INPUT_SINCE= "$SOURCE/scripts/action")");
  EXPECT_EQ(reply.status, 1) << reply.err;
  EXPECT_THAT(reply.out,
              ::testing::MatchesRegex(
                  "::stop-commands::.*my proofs/bad.smt2:3:1: error.*\n::[0-9a-f-]+::\n"));
  EXPECT_THAT(read_file(work.path() / "summary"), HasSubstr("`refuted; 0 of 1 proved`"));
  EXPECT_EQ(work.shell(". ./outputs; ls $reports").out,
            "assay.html\nassay.json\nassay.md\nassay.sarif\nassay.xml\n");
}

TEST_F(Installed, TheActionPassesOverItsOwnFolder) {
  REQUIRE_TOOL("z3");
  REQUIRE_TOOL("git");
  work.write("good.smt2", proved_smt);
  work.write("tools/assay/examples/bad.smt2", refuted_smt);
  const Reply reply = work.shell(R"(git init -q; mkdir tools/assay/scripts
    cp "$SOURCE/scripts/action" tools/assay/scripts
    RUNNER_TEMP=$TMPDIR GITHUB_OUTPUT=outputs GITHUB_STEP_SUMMARY=summary tools/assay/scripts/action)");
  EXPECT_EQ(reply.status, 0) << reply.out;
  EXPECT_THAT(reply.out, HasSubstr("good.smt2"));
}

TEST_F(Installed, SuitsActionlintAndPreCommit) {
  REQUIRE_FULL_RUN();
  for (const char* tool : {"actionlint", "pre-commit", "z3"}) {
    REQUIRE_TOOL(tool);
  }
  work.write("good.smt2", proved_smt);
  work.write("bad.txt", refuted_smt);
  const Reply reply = work.shell(R"sh(set -e
    git config --global user.name t; git config --global user.email t@t.test
    mkdir -p .github/workflows tools/assay ../hooks
    cp "$SOURCE"/examples/ci/*.yml .github/workflows; cp "$SOURCE/action.yml" tools/assay
    git init -q; actionlint
    (cd ../hooks; cp "$SOURCE/.pre-commit-hooks.yaml" .; git init -q; git add .; git commit -qm t; git tag v1)
    echo "repos: [{repo: $HOME/hooks, rev: v1, hooks: [{id: assay}]}]" >.pre-commit-config.yaml
    git add .; git commit -qm first; pre-commit install
    echo >>good.smt2; git commit -qam second
    git mv bad.txt bad.smt2; git commit -qm third || echo refused)sh");
  EXPECT_EQ(reply.status, 0) << reply.out << reply.err;
  EXPECT_THAT(reply.out, HasSubstr("refused"));
  EXPECT_THAT(reply.err, HasSubstr("bad.smt2:3:1: error"));
}

}  // namespace
}  // namespace assay::test
