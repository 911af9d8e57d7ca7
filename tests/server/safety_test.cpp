#include <csignal>

#include "base/text.h"
#include "server/support.h"
#include "support/each_sandbox.h"
#include "support/samples.h"

namespace assay::test {
namespace {

constexpr const char* token = "0123456789abcdef";

std::string loop_request() { return Json{{"prover", "Coq"}, {"content", looping_coq}}.dump(); }

bool is_running(pid_t pid) {
  const std::string state = status_of(pid, "State");
  return !state.empty() && state != "Z";
}

/// Once a prover has started.
std::vector<pid_t> busy_processes(const Server& server) {
  std::vector<pid_t> all;
  await([&] {
    all = server.descendants();
    return std::ranges::any_of(all, [](pid_t pid) {
      return parse_integer(status_of(pid, "RssAnon")).value_or(0) > 30'000 &&
             status_of(pid, "Name") != "assay-worker";
    });
  });
  // The server's guardian lives as long as the server.
  std::erase_if(all, [&](pid_t pid) {
    return parse_integer(status_of(pid, "PPid")) == server.pid() &&
           status_of(pid, "Name") != "assay-worker";
  });
  return all;
}

TEST(ServeSafety, RefusesToStartUnsafely) {
  Workspace work;
  const auto refusal = [&](const std::vector<std::string>& arguments) {
    const Reply reply = work.run(arguments);
    EXPECT_EQ(reply.status, 2);
    return reply.err;
  };
  EXPECT_THAT(refusal({"serve", "--host", "0.0.0.0"}), HasSubstr("needs a token"));
  EXPECT_THAT(refusal({"serve", "--no-sandbox"}), HasSubstr("without the sandbox"));
  EXPECT_THAT(refusal({"server", "--cors"}), HasSubstr("--allow-origin"));
  EXPECT_THAT(refusal({"serve", "--allow-origin", "*"}), HasSubstr("one site"));
  const Server first(work, {"-j1"});
  EXPECT_THAT(refusal({"serve", "--port", std::to_string(first.port())}), HasSubstr("in use"));
  work.set("ASSAY_TOKEN", "short");
  EXPECT_THAT(refusal({"serve"}), HasSubstr("at least 16"));
}

TEST(ServeSafety, AsksForItsToken) {
  const Workspace work;
  work.write("token", fmt::format("{}{}\r\n", byte_order_mark, token));
  const Server server(work, {"-j1", "--token-file", "token"});
  EXPECT_EQ(server.get("/api/health").status, 401);
  EXPECT_EQ(server.get("/api/health", "Authorization: Bearer 0123456789abcdeg\r\n").status, 401);
  EXPECT_EQ(server.get("/api/health", fmt::format("Authorization: Bearer {}\r\n", token)).status,
            200);
  EXPECT_THAT(server.get("/").body, HasSubstr(R"(name="token")"));
  Client client(server.port());
  client.send_request("POST", "/", "token=wrong\r\ncontent=x\r\n");
  EXPECT_EQ(client.receive().status, 403);
  client.send_request("POST", "/", fmt::format("token={}\r\ncontent=x\r\n", token));
  EXPECT_THAT(client.receive().body, HasSubstr("cannot tell the language"));
}

TEST(ServeSafety, ChecksHostAndOrigin) {
  const Workspace work;
  const Server server(work,
                      {"-j1", "--allow-host", "proofs.test", "--allow-origin", "https://app.test"});
  for (const auto& [headers, status] :
       std::map<std::string, int>{{"Host: 127.0.0.1:9\r\n", 200},
                                  {"Host: [::1]:9\r\n", 200},
                                  {"Host: Proofs.test\r\n", 200},
                                  {"Host: other.test\r\n", 403},
                                  {"Host: localhost.other.test\r\n", 403},
                                  {"Host: localhost\r\nHost: other.test\r\n", 403},
                                  {"Origin: http://localhost\r\n", 200},
                                  {"Origin: https://app.test\r\n", 200},
                                  {"Origin: http://localhost:3000\r\n", 403},
                                  {"Origin: null\r\n", 403},
                                  {"Origin: http://other.test\r\n", 403}}) {
    const HttpReply reply = server.get("/api/health", headers);
    EXPECT_EQ(reply.status, status) << headers;
    EXPECT_EQ(contains(reply.head, "Access-Control-Allow-Origin"), contains(headers, "app.test"));
  }
}

TEST(ServeSafety, LimitsBodiesAndHeaders) {
  const Workspace work;
  const Server server(work, {"-j1", "--max-body", "1"});
  const std::string large((1 << 20) + 1, 'x');
  EXPECT_EQ(server.post("/api/verify", large).status, 413);
  Client chunked(server.port());
  chunked.send(fmt::format(
      "POST /api/verify HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
      "{0:x}\r\n{1}\r\n{0:x}\r\n{1}\r\n0\r\n\r\n",
      600'000, large.substr(0, 600'000)));
  EXPECT_EQ(chunked.receive().status, 413);
  EXPECT_EQ(server.get("/api/health", "X: " + large.substr(0, 20'000) + "\r\n").status, 431);
  EXPECT_EQ(server.get("/api/health").status, 200);
}

TEST(ServeSafety, BoundsItsQueueAndCancelsForAClientThatHangsUp) {
  REQUIRE_TOOL("coqc");
  const Workspace work;
  const Server server(work, {"-j1", "--queue", "1"});
  ASSERT_EQ(server.verify("Coq", proved_coq).at("valid"), true);
  std::optional<Client> running(std::in_place, server.port());
  running->send_request("POST", "/api/verify", loop_request());
  server.await_load(1, 0);
  std::optional<Client> waiting(std::in_place, server.port());
  waiting->send_request("POST", "/api/verify", loop_request());
  server.await_load(1, 1);
  const HttpReply refused = server.post("/api/verify", Json::parse(loop_request()));
  EXPECT_EQ(refused.status, 429);
  EXPECT_THAT(refused.head, HasSubstr("Retry-After"));

  const std::vector<pid_t> busy = busy_processes(server);
  waiting.reset();
  server.await_load(1, 0);
  running.reset();
  server.await_load(0, 0);
  await([&] { return std::ranges::none_of(busy, is_running); });
  EXPECT_EQ(server.verify("Coq", proved_coq).at("valid"), true);
}

TEST(ServeSafety, AnswersEveryoneAndLeavesNothingWhenItStops) {
  REQUIRE_TOOL("coqc");
  const Workspace work;
  Server server(work, {"-j1"});
  ASSERT_EQ(server.verify("Coq", proved_coq).at("valid"), true);
  Client idle(server.port());
  Client running(server.port());
  running.send_request("POST", "/api/verify", loop_request());
  server.await_load(1, 0);
  Client waiting(server.port());
  waiting.send_request("POST", "/api/verify", loop_request());
  server.await_load(1, 1);
  const std::vector<pid_t> busy = busy_processes(server);
  kill(server.pid(), SIGTERM);
  EXPECT_EQ(waiting.receive().status, 503);
  EXPECT_EQ(idle.receive().status, 0);
  kill(server.pid(), SIGINT);
  EXPECT_EQ(running.receive().status, 503);
  EXPECT_EQ(server.wait(), 0);
  EXPECT_TRUE(std::ranges::none_of(busy, is_running));
  EXPECT_TRUE(fs::is_empty(work.outside() / "tmp"));
}

TEST(ServeSafety, IgnoresAllowances) {
  REQUIRE_TOOL("coqc");
  const Workspace work;
  for (const char* file : {"config/assay/assay.toml", "tmp/assay.toml", "work/assay.toml"}) {
    write_file(work.outside() / file, "[verify]\nallow_axioms = [\"magic\"]\n");
  }
  const std::string proof = "Axiom magic : False.\nTheorem bold : 0 = 1. elim magic. Qed.\n";
  ASSERT_EQ(work.verify({"-"}, proof).verdict(), "proved");
  EXPECT_EQ(Server(work, {"-j1"}).verify("Coq", proof).at("verdict"), "conditional");
}

class ServeConfinement : public EachSandbox {};

TEST_P(ServeConfinement, ShowsARequestNoFileOfTheHostOrOfAnotherRequest) {
  for (const char* tool : {"coqc", "lean", "z3", "eprover"}) {
    REQUIRE_TOOL(tool);
  }
  const Workspace work;
  const Server server(work, {"-j2", "--sandbox", std::string(name_of(GetParam()))});
  Client other(server.port());
  other.send_request("POST", "/api/verify",
                     Json{{"prover", "Coq"}, {"content", "Check hidden_word.\n"}}.dump());
  ASSERT_THAT(other.receive().body, HasSubstr("hidden_word"));
  other.send_request(
      "POST", "/api/verify",
      Json{{"prover", "Coq"},
           {"content",
            fmt::format("Definition hidden_word := 1. Print hidden_word.\n{}", looping_coq)}}
          .dump());
  fs::path others;
  await([&] {
    std::error_code gone;
    for (fs::recursive_directory_iterator entry(work.outside() / "tmp", gone), end; entry != end;
         entry.increment(gone)) {
      others = entry->path().filename() == "Input.v" ? entry->path() : others;
    }
    return !others.empty();
  });
  for (const char* name : {"host.smt2", "host.p", "host.mm", "host.v"}) {
    work.write(name, "hidden_word hidden_word.\n");
  }
  const std::string host = work.path() / "host";
  for (const auto& [prover, content] : std::vector<std::pair<std::string, std::string>>{
           {"Z3", fmt::format("(include \"{}.smt2\")\n(check-sat)", host)},
           {"EProver", fmt::format("include('{}.p').", host)},
           {"Metamath", fmt::format("$[ {}.mm $]", host)},
           {"Coq", fmt::format("Load \"{}.v\".", host)},
           {"Coq", fmt::format("Load \"{}\".", others.string())},
           {"Lean", fmt::format("#eval IO.FS.readFile \"{}\"", others.string())},
           {"Lean", fmt::format("#eval IO.FS.readFile \"{}.v\"", host)}}) {
    const HttpReply reply =
        server.post("/api/verify_raw", {{"prover", prover}, {"content", content}, {"timeout", 30}});
    EXPECT_EQ(reply.json.at("valid"), false);
    EXPECT_THAT(reply.body, Not(HasSubstr("hidden_word"))) << content;
    EXPECT_NE(reply.json.at("outcome"), "TIMEOUT") << content;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, ServeConfinement, EachSandbox::kinds(), EachSandbox::name);

TEST(ServeSafety, KeepsNothingOfOneRequestInAWarmProver) {
  REQUIRE_TOOL("lean");
  const Workspace work;
  const Server server(work, {"-j1"});
  const std::string first = "theorem hidden_word : True := trivial\n";
  ASSERT_EQ(server.verify("Lean", first).at("valid"), true);
  const std::vector<pid_t> warm = server.descendants();
  EXPECT_EQ(server.verify("Lean", "theorem second : True := hidden_word\n").at("verdict"),
            "rejected");
  EXPECT_EQ(server.verify("Lean", first).at("valid"), true);
  EXPECT_EQ(server.descendants(), warm);
  for (const auto& entry : fs::recursive_directory_iterator(work.outside() / "tmp")) {
    EXPECT_FALSE(entry.is_regular_file() && contains(read_file(entry), "hidden_word")) << entry;
  }
}

}  // namespace
}  // namespace assay::test
