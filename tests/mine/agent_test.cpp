// The loop with a language model, for which a script and a local server stand in.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <thread>

#include "base/text.h"
#include "mine/support.h"

namespace assay::test {
namespace {

/// Gives these replies in turn, on a port of its own. To an empty one, it says nothing.
class Endpoint {
 public:
  explicit Endpoint(std::vector<std::string> replies)
      : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    EXPECT_EQ(bind(socket_.get(), generic, size) + listen(socket_.get(), 4) +
                  getsockname(socket_.get(), generic, &size),
              0);
    url = fmt::format("http://127.0.0.1:{}/v1", ntohs(address.sin_port));
    thread_ = std::jthread([this, all = std::move(replies)] { serve(all); });
  }
  Endpoint(const Endpoint&) = delete;
  Endpoint& operator=(const Endpoint&) = delete;
  ~Endpoint() { shutdown(socket_.get(), SHUT_RDWR); }

  const std::vector<std::string>& requests() {
    shutdown(socket_.get(), SHUT_RDWR);
    thread_.join();
    return requests_;
  }

  std::string url;

 private:
  void serve(const std::vector<std::string>& replies) {
    for (const std::string& reply : replies) {
      const Descriptor client(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
      std::string& request = requests_.emplace_back();
      const auto is_whole = [&] {
        const std::size_t body = request.find("\r\n\r\n");
        return !reply.empty() && body != std::string::npos && Json::accept(request.substr(body));
      };
      std::array<char, 4096> buffer{};
      for (ssize_t size = 0;
           !is_whole() && (size = read(client.get(), buffer.data(), buffer.size())) > 0;) {
        request.append(buffer.data(), static_cast<std::size_t>(size));
      }
      write_all(client.get(), reply);
    }
  }

  Descriptor socket_;
  std::vector<std::string> requests_;
  std::jthread thread_;
};

std::string http(int status, const std::string& body) {
  return fmt::format("HTTP/1.1 {} X\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{}", status,
                     body.size(), body);
}

std::string from_openai(const std::string& text) {
  return http(200, Json{{"choices", {{{"message", {{"content", text}}}}}}}.dump());
}

std::string typo() { return on_grant("Typo", "assert g.tickt >= 0;"); }

/// Answers each kind of prompt from the file of that name, and keeps the prompts.
class Scripted : public Mine {
 public:
  Scripted(std::string_view proposal, std::string_view repair) {
    write("Propose", proposal);
    write("Repair", repair);
    write("Judge", R"(I think: {"verdict": "spurious", "grounds": "any worker may be first"})");
  }

  Reply consult(std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.end(),
                     {"--no-learn", "--no-rank", "--agent",
                      "cat $(tee -a prompts | grep -oE '^(Propose|Repair|Judge)' | head -1)"});
    return mine(arguments);
  }
  std::string prompts() const { return read_file(path() / "prompts"); }
};

TEST(MineAgent, ProposesRepairsAndJudgesThroughACommand) {
  const Scripted work("Sure!\n```p\n" + typo() + on_grant("First", "assert g.who == 0;") +
                          "```\nspec Cut observes eGrant { start",
                      on_grant("Typo", "assert g.ticket >= 0;"));
  const Reply reply = work.consult({"--transcripts", "log"});
  EXPECT_EQ(reply.json.at("candidates").size(), 3);
  EXPECT_EQ(verdict_of(reply, "Typo"), "holds");
  EXPECT_EQ(verdict_of(reply, "First"), "fails");
  EXPECT_EQ(verdict_of(reply, "Cut"), "invalid");
  EXPECT_EQ(candidate(reply, "First").at("model_opinion"), "spurious");
  EXPECT_THAT(work.prompts(), HasSubstr("has no field `tickt`"));
  EXPECT_THAT(work.prompts(), HasSubstr("ThreeWorkers(1) creates LockDesk(2)"));
  EXPECT_EQ(std::distance(fs::directory_iterator(work.path() / "log"), {}),
            reply.json.at("agent_calls"));
}

TEST(MineAgent, ARepairMayNotWeaken) {
  for (const char* body :
       {"", "assert true;", "assert g.ticket >= -1;", "assert g.ticket >= 0 || true;",
        "if (g.who == 0) assert g.ticket >= 0;", "if (g.who > 0) return; assert g.ticket >= 0;"}) {
    const Reply reply = Scripted(typo(), on_grant("Typo", body)).consult({"--repair-rounds", "2"});
    EXPECT_EQ(verdict_of(reply, "Typo"), "invalid") << body;
    EXPECT_THAT(candidate(reply, "Typo").at("reason"), HasSubstr("repair was rejected"));
    EXPECT_EQ(reply.json.at("agent_calls"), 6);
  }
}

TEST(MineAgent, ARepairMayNotLeadAroundAnAssertion) {
  for (const auto& [before, after] : std::map<std::string, std::string>{
           {"if (g.who > 99) return; assert g.whom == 0;",
            "if (g.who > 0) return; assert g.who == 0;"},
           {"assert g.whom == g.ticket;", "assert g.ticket == g.ticket; assert g.who < 9;"},
           {"assert g.whom == 0;", "if (g.who > 0) goto S; assert g.who == 0;"}}) {
    const Reply reply = Scripted(on_grant("Typo", before), on_grant("Typo", after)).consult();
    EXPECT_THAT(candidate(reply, "Typo").at("reason"), HasSubstr("repair was rejected")) << after;
  }
}

TEST(MineAgent, ACommandThatFailsOrHangsCostsOnlyItsAnswer) {
  for (const char* command : {"exit 3", "sleep 100", "echo sorry"}) {
    const Reply reply = Mine().mine({"--agent", command, "--agent-timeout", "0.5", "--max-calls",
                                     "1", "--no-rank", "--top", "2"});
    EXPECT_EQ(reply.status, 0) << reply.err;
    EXPECT_EQ(reply.json.at("agent_calls"), 1);
    EXPECT_EQ(reply.finding("agent").at("level"), "warning");
    EXPECT_EQ(reply.json.at("candidates").size(), 2);
  }
}

TEST(MineAgent, TalksToAnOpenAiEndpointAndKeepsTheKeySecret) {
  REQUIRE_TOOL("curl");
  const std::string key = "sk-not-a-real-key";
  Endpoint endpoint(
      {http(429, "slow down"),
       from_openai(Json{{{"intent", "Tickets count up"}, {"specCode", typo()}}}.dump()),
       http(401, "bad key " + key), http(200, "{\"choices\": ["), "", from_openai("No idea."),
       from_openai(on_grant("Typo", "assert g.ticket >= 0;")),
       from_openai("Verified: it counts from 0.")});
  Mine work;
  work.set("OPENAI_API_KEY", key);
  const Reply reply = work.mine({"--endpoint", endpoint.url, "--model", "small", "--agent-timeout",
                                 "2", "--no-learn", "--transcripts", "log"});
  EXPECT_EQ(verdict_of(reply, "Typo"), "holds");
  EXPECT_EQ(candidate(reply, "Typo").at("words"), "Tickets count up");
  EXPECT_EQ(candidate(reply, "Typo").at("model_opinion"), "verified");
  const std::string request = endpoint.requests().front();
  EXPECT_THAT(request, HasSubstr("POST /v1/chat/completions "));
  EXPECT_THAT(request, HasSubstr("Bearer " + key));
  EXPECT_THAT(request, HasSubstr("\"model\":\"small\""));
  const std::string kept = work.shell("cat log/*").out + reply.out + reply.err;
  EXPECT_THAT(kept, HasSubstr("bad key [key]"));
  EXPECT_THAT(kept, Not(HasSubstr(key)));
}

TEST(MineAgent, TalksToAnAnthropicEndpoint) {
  REQUIRE_TOOL("curl");
  Endpoint endpoint({http(
      200, Json{{"content", {{{"type", "text"}, {"text", on_grant("Few", "assert g.who < 3;")}}}}}
               .dump())});
  Mine work;
  work.set("ANTHROPIC_API_KEY", "not-a-real-key");
  const Reply reply = work.mine({"--endpoint", endpoint.url, "--api", "anthropic", "--model", "m",
                                 "--max-calls", "1", "--no-learn"});
  EXPECT_EQ(verdict_of(reply, "Few"), "holds");
  const std::string request = endpoint.requests().front();
  for (const char* part : {"POST /v1/messages ", "x-api-key: not-a-real-key",
                           "anthropic-version:", "\"max_tokens\""}) {
    EXPECT_THAT(request, HasSubstr(part));
  }
}

}  // namespace
}  // namespace assay::test
