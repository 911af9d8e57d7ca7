#include "base/text.h"
#include "support/formats.h"
#include "support/samples.h"

namespace assay::test {
namespace {

/// Runs the script with the official SDK's `client`, and gives the JSON that it returns.
Json with_client(const Workspace& work, const std::string& script) {
  fs::create_directory_symlink(node_modules(), work.outside() / "node_modules");
  write_file(work.outside() / "client.mjs", R"(
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { readdirSync } from 'node:fs';
const client = new Client({ name: 'test', version: '1' });
await client.connect(new StdioClientTransport({ command: process.env.ASSAY, args: ['mcp'], env: process.env }));
const call = (name, args, options) => client.callTool({ name, arguments: args }, undefined, { timeout: 400000, ...options });
console.log(JSON.stringify(await (async () => {)" +
                                                script + R"(})()));
await client.close();
)");
  const Reply reply = work.shell("node ../client.mjs");
  EXPECT_EQ(reply.status, 0) << reply.err;
  return reply.json;
}

TEST(Mcp, OffersEachJobWithShortResults) {
  REQUIRE_TOOL("node");
  REQUIRE_TOOL("z3");
  const Workspace work;
  write_mixed_tree(work);
  fs::copy(source_root() / "examples/p", work.path() / "p", fs::copy_options::recursive);
  work.write("code/a.py", "import b\n");
  work.write("code/b.py", "import a\n");
  const Json said = with_client(work, R"js(
    const result = async (...call_) => { const one = await call(...call_); return one.structuredContent ?? one; };
    return {
      tools: (await client.listTools()).tools.map(tool => tool.name),
      audit: await result('audit', { path: 'proofs' }),
      verify: await result('verify', { content: '(assert false)(assert (not (> 1 0)))(check-sat' }),
      good: await result('verify', { path: 'proofs/good.smt2', prover: 'z3' }),
      test: await result('test', { path: 'model', schedules: 10 }),
      mutate: await result('mutate', { path: 'move', max_findings: 2 }),
      mine: await result('mine', { path: 'p', schedules: 100,
        monitors: 'spec Never observes eRefused { start state S { on eRefused do { assert false; } } }' }),
      tunnel: await result('tunnel', { path: 'code' }),
      port: await result('port', {}),
    };)js");
  EXPECT_EQ(said.at("tools"),
            Json({"audit", "verify", "test", "mutate", "mine", "port", "tunnel", "doctor"}));
  EXPECT_EQ(said.at("audit").at("passed"), false);
  EXPECT_EQ(said.at("audit").at("evidence").at(0).at("worth"), "refuted; 1 of 2 proved");
  EXPECT_EQ(said.at("verify").at("verdict"), "rejected");
  EXPECT_EQ(said.at("good").at("passed"), true);
  EXPECT_THAT(said.at("test").at("findings").dump(), HasSubstr("boom"));
  EXPECT_EQ(said.at("mutate").at("findings").size(), 2);
  EXPECT_GT(said.at("mutate").at("findings_left_out"), 5);
  EXPECT_LT(said.at("mutate").dump().size(), 2000);
  EXPECT_EQ(said.at("mine").at("candidates").at(0).at("verdict"), "fails");
  EXPECT_EQ(said.at("tunnel").at("evidence").at(0).at("worth"), "1 tangle");
  EXPECT_EQ(said.at("port").at("isError"), true);
}

TEST(Mcp, StaysInItsFolderAndChecksItsArguments) {
  REQUIRE_TOOL("node");
  REQUIRE_TOOL("z3");
  const Workspace work;
  write_file(work.outside() / "secret.smt2", "(hidden_word)\n");
  fs::create_symlink(work.outside() / "secret.smt2", work.path() / "link.smt2");
  work.write("include.smt2", "(include \"../secret.smt2\")\n(check-sat)\n");
  const Json said = with_client(work, R"js(
    const results = [];
    for (const [name, args] of [
      ['verify', { path: '../secret.smt2' }], ['verify', { path: 'link.smt2' }],
      ['verify', { path: 'include.smt2' }], ['test', { dependencies: { Std: '/' } }],
      ['mutate', { run: 'true' }], ['test', { schedules: 'many' }], ['verify', { min_trust: 9 }],
      ['verify', { path: '--no-sandbox' }]]) {
      results.push((await call(name, args)).content[0].text);
    }
    results.push(await call('serve', {}).catch(error => error.message));
    return results;)js");
  EXPECT_THAT(
      said.get<std::vector<std::string>>(),
      ElementsAre(HasSubstr("lies outside"), HasSubstr("lies outside"), HasSubstr("lies outside"),
                  HasSubstr("lies outside"), HasSubstr("no argument `run`"),
                  HasSubstr("of type integer"), HasSubstr("from 1 to 5"), HasSubstr("cannot read"),
                  HasSubstr("no tool")));
  EXPECT_THAT(said.dump(), Not(HasSubstr("hidden_word")));
}

TEST(Mcp, ShowsNothingAboveItsFolderToAJob) {
  const Workspace work;
  work.write("secret/hidden_word.py", "");
  work.write("key", "hidden_word\n");
  work.write("inner/c/Makefile", "all:\n\tcat ../../key; false\n");
  work.write("inner/rust/Cargo.toml", "");
  work.write("inner/test.sh", "./c/prog\n");
  work.write("inner/A.lean", R"(#eval do
  let text ← IO.FS.readFile "../key"
  throw (α := Unit) (IO.userError ("no such file " ++ text)))");
  const auto call = [&](const char* job, const char* arguments) {
    const Reply reply = work.shell(fmt::format(
        "mkdir -p .git; cd inner; ln -sfn ../secret link; echo '{}' | $ASSAY call --confined {}",
        arguments, job));
    EXPECT_THAT(reply.out, Not(HasSubstr("hidden_word")));
    return reply.out;
  };
  EXPECT_THAT(call("tunnel", R"({"path": "absent/../link"})"), HasSubstr("lies outside"));
  REQUIRE_TOOL("make");
  EXPECT_THAT(
      call("port", R"({"c": "c", "rust": "rust", "tests": "test.sh", "program": "./c/prog"})"),
      HasSubstr("build failed"));
  REQUIRE_TOOL("lean");
  EXPECT_THAT(call("verify", R"({"path": "A.lean"})"), HasSubstr(R"("verdict":"rejected")"));
}

TEST(Mcp, ReadsNoMoreForWhatTheCacheHolds) {
  REQUIRE_TOOL("coqc");
  const Workspace work;
  work.write("other/S.v", "Definition n := 1.\n");
  work.write("inner/_CoqProject", "-Q . P\n-Q ../other O\n");
  work.write("inner/A.v", "From O Require Import S.\nTheorem t : n = 1. reflexivity. Qed.\n");
  // A file's digest is stored only once it has been at rest for a while.
  const Reply unconfined =
      work.shell("cd other && coqc -Q . O S.v && rm S.v && sleep 2 && $ASSAY verify ../inner");
  ASSERT_EQ(unconfined.status, 0) << unconfined.out << unconfined.err;
  const auto call = [&](const char* path) {
    return work.shell(
        fmt::format(R"(cd inner; echo '{{"path": "{}"}}' | $ASSAY call --confined verify)", path));
  };
  EXPECT_THAT(call("A.v").out, HasSubstr("lies outside"));

  REQUIRE_TOOL("eprover");
  const fs::path kept = fs::path(work.environment().at("XDG_CACHE_HOME")) / "assay/transcripts/t";
  write_file(kept, "fof(a, axiom, p).\n");
  work.write("inner/g.p", fmt::format("include('{}').\nfof(g, conjecture, p).\n", kept.native()));
  EXPECT_THAT(call("g.p").out, HasSubstr("lies outside"));
}

TEST(Mcp, NoSettingTurnsAnErrorIntoAPass) {
  REQUIRE_TOOL("z3");
  const Workspace work;
  work.write("a.smt2", refuted_smt);
  work.write("../config/assay/assay.toml",
             "fail_on = 'never'\n[verify]\nallow_axioms = ['oracle']\n");
  const Json result =
      work.run({"mcp"}, R"({"jsonrpc": "2.0", "id": 1, "method": "tools/call", )"
                        R"("params": {"name": "verify", "arguments": {"max_findings": 1}}})")
          .json.at("result")
          .at("structuredContent");
  EXPECT_EQ(result.at("passed"), false);
  EXPECT_THAT(result.at("findings").dump(), HasSubstr("oracle"));
}

TEST(Mcp, ReportsProgressAndCancels) {
  REQUIRE_TOOL("node");
  REQUIRE_TOOL("coqc");
  const Workspace work;
  work.write("slow.v", looping_coq);
  const Json said = with_client(work, R"js(
    const cancel = new AbortController();
    const progress = [];
    const onprogress = one => { if (progress.push(one) == 2) cancel.abort(); };
    const ended = await call('verify', {}, { signal: cancel.signal, onprogress }).catch(() => 'cancelled');
    await client.ping();
    const files = () => readdirSync(process.env.TMPDIR).flatMap(one => readdirSync(`${process.env.TMPDIR}/${one}`));
    for (let tries = 0; tries < 600 && files().length > 0; ++tries) await new Promise(go => setTimeout(go, 50));
    return { ended, progress, files: files() };)js");
  EXPECT_EQ(said.at("ended"), "cancelled");
  EXPECT_EQ(said.at("progress").at(1).at("progress"), 2);
  EXPECT_THAT(said.at("progress").at(0).dump(), HasSubstr("verify 0/1"));
  EXPECT_EQ(said.at("files"), Json::array());
}

TEST(Mcp, AnswersFaultyMessagesAndGoesOn) {
  const Reply reply = Workspace().run({"mcp"}, std::string(100'000, '[') + R"(
{"jsonrpc": "2.0", "id": 1}
{"jsonrpc": "2.0", "id": 2, "method": "resources/list"}
{"jsonrpc": "2.0", "id": 3, "method": "tools/call", "params": 4}
{"jsonrpc": "2.0", "id": 4, "method": "ping"})");
  std::vector<int> codes;
  for (const std::string_view line : split_lines(reply.out)) {
    codes.push_back(Json::parse(line).value("/error/code"_json_pointer, 0));
  }
  EXPECT_THAT(codes, ElementsAre(-32700, -32600, -32601, -32602, 0));
  EXPECT_EQ(reply.status, 0);
}

}  // namespace
}  // namespace assay::test
