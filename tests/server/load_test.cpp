#include <atomic>
#include <csignal>
#include <mutex>
#include <random>
#include <thread>

#include "base/text.h"
#include "server/support.h"

namespace assay::test {
namespace {

struct Kind {
  const char* prover = nullptr;
  /// `{0}` is the request's number, which its claim then bears if `is_named`.
  const char* content = nullptr;
  const char* verdict = nullptr;
  /// Of every hundred requests.
  unsigned share = 0;
  bool is_named = false;
};

constexpr auto kinds = std::to_array<Kind>({
    {"Z3", "(declare-const x Int)(assert (not (> (+ x {0} 1) x)))(check-sat)", "proved", 14},
    {"Z3", "(declare-const x Int)(assert (not (> x {0})))(check-sat)", "refuted", 10},
    {"CVC5", "(set-logic ALL)(assert (> {0} {0}))(assert (not (= 1 2)))(check-sat)", "vacuous", 6},
    {"Z3", "(assert (> {0}", "rejected", 6},
    {"CaDiCaL", "c {0}\np cnf 1 2\n1 0\n-1 0\n", "proved", 14},
    {"CaDiCaL", "c {0}\np cnf 2 2\n1 0\n-2 0\n", "refuted", 10},
    {"EProver", "fof(a, axiom, p). fof(n{0}, conjecture, p | q).", "proved", 10, true},
    {"EProver", "fof(a, axiom, p & ~p). fof(n{0}, conjecture, q).", "vacuous", 6, true},
    {"Metamath", "$c t $. a $a t $. n{0} $p t $= a $.", "proved", 12, true},
    {"Metamath", "$c t $. a $a t $. n{0} $p t $= ? $.", "incomplete", 6, true},
    {"Coq", "Theorem n{0} : True. exact I. Qed.", "proved", 2, true},
    {"Coq", "Theorem n{0} : False. Admitted.", "incomplete", 1, true},
    {"Lean", "theorem n{0} : {0} = {0} := rfl", "proved", 2, true},
    {"Lean", "axiom a : False\ntheorem n{0} : False := a", "conditional", 1, true},
});

const Kind& kind_of(unsigned number) {
  unsigned place = number * 37 % 100;
  for (const Kind& kind : kinds) {
    if (place < kind.share) {
      return kind;
    }
    place -= kind.share;
  }
  return kinds.front();
}

long long resident_kibibytes(pid_t pid) {
  return parse_integer(status_of(pid, "RssAnon")).value_or(0);
}

/// Of the server and its workers, without their provers.
long long own_memory(const Server& server) {
  long long total = resident_kibibytes(server.pid());
  for (const pid_t pid : server.descendants()) {
    total += status_of(pid, "Name") == "assay-worker" ? resident_kibibytes(pid) : 0;
  }
  return total;
}

void kill_at_random(const Server& server, const std::stop_token& stop, unsigned& kills) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  while (!stop.stop_requested()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 300));
    const std::vector<pid_t> all = server.descendants();
    const pid_t victim = all.empty() ? 0 : all[random() % all.size()];
    // Workers are spared, so that a leak in them would show.
    const std::string name = status_of(victim, "Name");
    if (!name.empty() && name != "assay-worker" && name != "exe") {
      kills += kill(victim, SIGKILL) == 0 ? 1 : 0;
    }
  }
}

/// Whether the prover answered.
bool ask(Client& client, unsigned number) {
  const Kind& kind = kind_of(number);
  client.send_request(
      "POST", "/api/verify",
      Json{{"prover", kind.prover}, {"content", fmt::format(fmt::runtime(kind.content), number)}}
          .dump());
  const HttpReply reply = client.receive();
  EXPECT_EQ(reply.status, 200) << number;
  if (reply.status != 200 || reply.json.at("verdict") == "unknown") {
    EXPECT_THAT(reply.body, HasSubstr(R"("valid":false)"));
    return false;
  }
  EXPECT_EQ(reply.json.at("verdict"), kind.verdict) << reply.body;
  EXPECT_EQ(reply.json.at("valid"), std::string_view(kind.verdict) == "proved");
  EXPECT_TRUE(!kind.is_named || contains(reply.body, fmt::format(R"("name":"n{}")", number)))
      << reply.body;
  return true;
}

TEST(ServeLoad, AnswersEachOfManyClientsRightlyWhileProversAreKilled) {
  for (const char* tool : {"coqc", "lean", "z3", "cvc5", "eprover", "cadical"}) {
    REQUIRE_TOOL(tool);
  }
  const unsigned requests = environment_variable("ASSAY_TEST_FULL") ? 10'000 : 300;
  const Workspace work;
  const Server server(work, {"-j2"});
  Client first(server.port());
  for (unsigned number = 0; number < 100; ++number) {
    ASSERT_TRUE(ask(first, number));
  }
  std::atomic<unsigned> next = 0;
  std::atomic<unsigned> answered = 0;
  std::atomic<long long> early_memory = 0;
  unsigned kills = 0;
  {
    const std::jthread killer(
        [&](const std::stop_token& stop) { kill_at_random(server, stop, kills); });
    std::vector<std::jthread> clients(32);
    std::ranges::generate(clients, [&] {
      return std::jthread([&] {
        Client client(server.port());
        for (unsigned number = next++; number < requests; number = next++) {
          answered += ask(client, number) ? 1 : 0;
          if (number == requests / 5) {
            early_memory = own_memory(server);
          }
        }
      });
    });
  }
  const long long late_memory = own_memory(server);
  fmt::print("{} requests, {} kills, {} unknown; {} KiB after a fifth, {} KiB at the end\n",
             requests, kills, requests - answered, early_memory.load(), late_memory);
  EXPECT_GT(kills, 0);
  EXPECT_LE(requests - answered, kills);
#ifndef __SANITIZE_ADDRESS__  // It holds freed memory back.
  EXPECT_LT(late_memory, early_memory + 4096);
#endif
}

TEST(ServeLoad, ReplacesAWorkerThatIsKilled) {
  const Workspace work;
  const Server server(work, {"-j1"});
  for (unsigned round = 0; round < 3; ++round) {
    std::vector<pid_t> workers = server.descendants();
    std::erase_if(workers, [](pid_t pid) { return status_of(pid, "Name") != "assay-worker"; });
    ASSERT_EQ(kill(workers.at(0), SIGKILL), 0);
    EXPECT_EQ(server.verify("Metamath", "$c t $. a $a t $. b $p t $= a $.").at("valid"), true);
  }
}

}  // namespace
}  // namespace assay::test
