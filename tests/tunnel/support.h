#pragma once

#include "support/assay.h"

namespace assay::test {

using ::testing::Contains;
using ::testing::DoubleNear;
using ::testing::UnorderedElementsAre;

using Pairs = std::vector<std::pair<std::string, std::string>>;
using Files = std::map<std::string, std::string>;

class Tunnel : public Workspace {
 public:
  Tunnel() = default;
  explicit Tunnel(std::initializer_list<Files::value_type> files) : Tunnel(Files(files)) {}
  explicit Tunnel(const Files& files) {
    for (const auto& [name, text] : files) {
      write(name, text);
    }
  }

  /// `assay tunnel ... --json`
  Reply json(std::vector<std::string> arguments) const {
    arguments.insert(std::ranges::find(arguments, "--"), "--json");
    arguments.insert(arguments.begin(), "tunnel");
    return run(arguments);
  }

  /// A graph whose every edge has tension 1. Its units are in the order of their first mention.
  void write_graph(const Pairs& edges, const fs::path& file = "wt-graph.json") const {
    Json graph{{"units", Json::array()}, {"edges", Json::array()}};
    std::set<std::string> known;
    for (const auto& [from, to] : edges) {
      for (const std::string& id : {from, to}) {
        if (known.insert(id).second) {
          graph["units"].push_back(
              {{"id", id}, {"aperture", {"In"}}, {"production", {"Out"}}, {"freq_est", 1}});
        }
      }
      graph["edges"].push_back({{"from", from}, {"to", to}});
    }
    write(file, graph.dump(1));
  }

  /// traces/UNIT.jsonl, with a sample at each whole second.
  void write_trace(const std::string& unit, int count,
                   const std::function<std::vector<double>(int)>& state) const {
    std::string text;
    for (int at = 0; at < count; ++at) {
      text += fmt::format("{{\"t\": {}, \"state\": [{}]}}\n", at, fmt::join(state(at), ", "));
    }
    write("traces/" + unit + ".jsonl", text);
  }

  /// Traces of the loop a → b → c. `step` takes an edge's number and the value that enters it.
  void write_ring(int trips, double start, const std::function<double(int, double)>& step) const {
    std::vector<double> values{start};
    for (int at = 0; at < 3 * trips; ++at) {
      values.push_back(step(at % 3, values.back()));
    }
    write_graph({{"a", "b"}, {"b", "c"}, {"c", "a"}});
    for (int unit = 0; unit < 3; ++unit) {
      write_trace(std::string(1, "abc"[unit]), trips + (unit == 0 ? 1 : 0),
                  [&](int trip) { return std::vector{values[3 * trip + unit]}; });
    }
  }

  /// The edges that are built from source, as "from -> to", with the kind unless it is eager.
  std::set<std::string> edges(const std::string& level = "file") const {
    const Reply reply = json({"init", "--level", level});
    EXPECT_EQ(reply.status, 0) << reply.err;
    std::set<std::string> all;
    const Json graph = Json::parse(read_file(path() / ".wt/graph.json"));
    for (const Json& edge : graph.at("edges")) {
      const std::string kind = edge.at("kind");
      all.insert(fmt::format("{} -> {}{}", edge.at("from").get<std::string>(),
                             edge.at("to").get<std::string>(), kind == "eager" ? "" : " " + kind));
    }
    return all;
  }
};

inline std::vector<std::string> rules_of(const Reply& reply) {
  std::vector<std::string> rules;
  for (const Json& finding : reply.json.at("findings")) {
    rules.push_back(finding.at("rule"));
  }
  return rules;
}

inline void expect_refusal(const Reply& reply, const std::string& cause) {
  EXPECT_EQ(reply.status, 2) << reply.out;
  EXPECT_THAT(reply.err, HasSubstr(cause));
}

}  // namespace assay::test
