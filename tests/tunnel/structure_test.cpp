// Cycles, tangles and cuts, against brute force.
#include "tunnel/structure/structure.h"

#include <random>

#include "tunnel/support.h"

namespace assay::test {
namespace {

using namespace tunnel;
using Cycle = std::vector<Vertex>;

Graph random_graph(std::mt19937& random, unsigned size, unsigned edges) {
  Graph graph{.files = {"graph"}};
  for (unsigned unit = 0; unit < size; ++unit) {
    graph.units.push_back({.id = fmt::format("u{}", unit), .content = random()});
  }
  while (graph.edges.size() < edges) {
    graph.edges.push_back(
        {static_cast<Vertex>(random() % size), static_cast<Vertex>(random() % size)});
  }
  return graph;
}

std::set<Cycle> brute_force(const Graph& graph, std::size_t depth) {
  std::vector<std::set<Vertex>> next(graph.units.size());
  std::ranges::for_each(graph.edges, [&](const Edge& edge) { next[edge.from].insert(edge.to); });
  std::set<Cycle> cycles;
  std::vector<Cycle> paths;
  for (Vertex start = 0; start < next.size() && depth > 0; ++start) {
    paths.push_back({start});
  }
  while (!paths.empty()) {
    const Cycle path = paths.back();
    paths.pop_back();
    for (const Vertex to : next[path.back()]) {
      if (to == path[0]) {
        cycles.insert(path);
      } else if (to > path[0] && path.size() < depth && std::ranges::count(path, to) == 0) {
        paths.emplace_back(path).push_back(to);
      }
    }
  }
  return cycles;
}

std::set<Cycle> as_set(const Cycles& cycles) {
  std::set<Cycle> all;
  for (std::size_t at = 0; at < cycles.size(); ++at) {
    EXPECT_TRUE(all.emplace(cycles[at].begin(), cycles[at].end()).second) << "a cycle came twice";
  }
  return all;
}

/// By taking away, again and again, the edges that nothing leads into.
bool is_acyclic(std::vector<Edge> edges) {
  for (std::size_t removed = 1; removed > 0;) {
    std::set<Vertex> entered;
    std::ranges::for_each(edges, [&](const Edge& edge) { entered.insert(edge.to); });
    removed = std::erase_if(edges, [&](const Edge& edge) { return !entered.contains(edge.from); });
  }
  return edges.empty();
}

std::vector<Edge> without(const Graph& graph, const std::set<EdgeIndex>& cuts) {
  std::vector<Edge> edges;
  for (EdgeIndex at = 0; at < graph.edges.size(); ++at) {
    edges.insert(edges.end(), cuts.contains(at) ? 0 : 1, graph.edges[at]);
  }
  return edges;
}

std::set<EdgeIndex> cuts_of(const Graph& graph) {
  std::set<EdgeIndex> cuts;
  for (const Tangle& tangle : find_tangles(graph, {graph, EdgeKind::Eager})) {
    cuts.insert(tangle.cuts.begin(), tangle.cuts.end());
  }
  return cuts;
}

class TunnelRandom : public testing::Test {
 protected:
  unsigned up_to(unsigned most) { return 1 + static_cast<unsigned>(random() % most); }

  std::mt19937 random{
      static_cast<unsigned>(testing::UnitTest::GetInstance()->current_test_info()->name()[0])};
};

TEST_F(TunnelRandom, CyclesEqualBruteForce) {
  std::size_t total = 0;
  for (int round = 0; round < 400; ++round) {
    const unsigned size = up_to(round % 2 == 0 ? 7 : 40);
    const Graph graph = random_graph(random, size, up_to(size < 8 ? size * size : 5 * size / 2));
    const unsigned depth = up_to(13) - 1;
    const std::set<Cycle> expected = brute_force(graph, depth);
    const Cycles cycles = cycles_of(graph, {.cycle_depth = depth});
    ASSERT_EQ(as_set(cycles), expected) << "round " << round;
    ASSERT_FALSE(cycles.complete_up_to);
    total += expected.size();
  }
  EXPECT_GT(total, 3000);
}

TEST_F(TunnelRandom, CappedListsKeepTheShortest) {
  const Graph graph = random_graph(random, 9, 60);
  const Cycles cycles = cycles_of(graph, {.most_cycles = 50});
  const unsigned whole = cycles.complete_up_to.value_or(0);
  ASSERT_GT(whole, 1);
  EXPECT_EQ(cycles.size(), 50);
  EXPECT_THAT(as_set(cycles), testing::IsSupersetOf(brute_force(graph, whole)));
  EXPECT_THAT(as_set(cycles), testing::IsSubsetOf(brute_force(graph, whole + 1)));
}

TEST_F(TunnelRandom, AfterTheCutsNoCycleRemainsAndEachCutIsNeeded) {
  for (int round = 0; round < 120; ++round) {
    const unsigned size = up_to(60);
    const Graph graph = random_graph(random, size, up_to(3 * size));
    const std::set<EdgeIndex> cuts = cuts_of(graph);
    ASSERT_TRUE(is_acyclic(without(graph, cuts))) << "round " << round;
    for (const EdgeIndex cut : cuts) {
      std::set<EdgeIndex> others = cuts;
      others.erase(cut);
      ASSERT_FALSE(is_acyclic(without(graph, others))) << "round " << round;
    }
  }
  const Graph large = random_graph(random, 8000, 24'000);
  EXPECT_TRUE(is_acyclic(without(large, cuts_of(large))));
}

TEST_F(TunnelRandom, SmallTanglesGetTheFewestCuts) {
  for (int round = 0; round < 60; ++round) {
    const Graph graph = random_graph(random, 6, up_to(20));
    std::vector<Vertex> place = first_vertices(6);
    std::size_t fewest = graph.edges.size();
    do {
      fewest =
          std::min<std::size_t>(fewest, std::ranges::count_if(graph.edges, [&](const Edge& edge) {
                                  return place[edge.to] <= place[edge.from];
                                }));
    } while (std::ranges::next_permutation(place).found);
    ASSERT_EQ(cuts_of(graph).size(), fewest) << "round " << round;
  }
}

TEST_F(TunnelRandom, EachTangleHasItsShortestCycle) {
  for (int round = 0; round < 200; ++round) {
    Graph graph = random_graph(random, 30, 30 + up_to(20));
    std::erase_if(graph.edges, [](const Edge& edge) { return edge.from == edge.to; });
    for (const Tangle& tangle : find_tangles(graph, {graph, EdgeKind::Eager})) {
      const std::vector<EdgeIndex>& cycle = tangle.shortest_cycle;
      for (std::size_t at = 0; at < cycle.size(); ++at) {
        ASSERT_EQ(graph.edges[cycle[at]].to, graph.edges[cycle[(at + 1) % cycle.size()]].from);
      }
      for (const Cycle& shorter : brute_force(graph, cycle.size() - 1)) {
        ASSERT_FALSE(std::ranges::binary_search(tangle.units, shorter[0])) << "round " << round;
      }
    }
  }
}

/// A project of Python modules. `name` gives each one's name.
Json findings_with_names(const Graph& graph, const std::vector<Vertex>& name) {
  Files files;
  for (Vertex unit = 0; unit < graph.units.size(); ++unit) {
    files[fmt::format("m{}.py", name[unit])] = "\n";
  }
  for (const Edge& edge : graph.edges) {
    files[fmt::format("m{}.py", name[edge.from])] += fmt::format("import m{}\n", name[edge.to]);
  }
  const auto original = [&](const std::string& file) {
    return std::ranges::find(name, std::stoul(file.substr(1))) - name.begin();
  };
  const Reply reply = Tunnel(files).json({"static"});
  std::set<Json> described;
  for (const Json& tangle : reply.json.at("tangles")) {
    for (const char* part : {"cuts", "shortest_cycle"}) {
      for (const Json& edge : tangle.at(part)) {
        described.insert(
            Json{part, original(edge.at("file")), edge.at("line"), original(edge.at("to"))});
      }
    }
  }
  for (const Json& finding : reply.json.at("findings")) {
    described.insert(Json{finding.at("rule"), original(finding.at("file")), finding.at("line")});
  }
  return described;
}

TEST_F(TunnelRandom, RenamingFilesChangesNoFinding) {
  for (int round = 0; round < 8; ++round) {
    const unsigned size = round % 2 == 0 ? 8 : 30;
    const Graph graph = random_graph(random, size, 3 * size);
    std::vector<Vertex> name = first_vertices(size);
    const Json before = findings_with_names(graph, name);
    std::ranges::shuffle(name, random);
    ASSERT_THAT(before, Not(IsEmpty()));
    ASSERT_EQ(findings_with_names(graph, name), before) << "round " << round;
  }
}

TEST(TunnelCycles, AstronomicallyManyAreCapped) {
  Pairs edges;
  for (int at = 0; at < 40 * 40; ++at) {
    edges.emplace_back(std::to_string(at / 40), std::to_string(at % 40));
  }
  const Tunnel work;
  work.write_graph(edges);
  const Reply reply = work.json({"static", "--max-cycles", "1000"});
  EXPECT_THAT(reply.finding("cycles-capped").at("message"), HasSubstr("capped at 1000"));
  EXPECT_EQ(reply.json.at("cycles").at("complete_up_to"), 2);
}

TEST(TunnelCycles, ALongRingNeedsNoDeepStack) {
  Graph graph{.files = {"graph"}};
  constexpr Vertex size = 100'000;
  graph.units.resize(size);
  for (Vertex unit = 0; unit < size; ++unit) {
    graph.edges.push_back({unit, (unit + 1) % size});
  }
  const std::vector<Tangle> tangles = find_tangles(graph, {graph, EdgeKind::Eager});
  EXPECT_EQ(tangles.at(0).shortest_cycle.size(), size);
  EXPECT_TRUE(tangles.at(0).is_cycle_shortest);
  EXPECT_EQ(tangles.at(0).cuts.size(), 1);
}

TEST(TunnelBaseline, FailsOnlyOnNewCycles) {
  const Tunnel work(
      {{"a.py", "import b\ndef f(): pass\n"}, {"b.py", "import a\nimport c\n"}, {"c.py", "\n"}});
  ASSERT_EQ(work.json({"static", "--write-baseline", "known.json"}).status, 0);
  const std::vector<std::string> check{"static", "--baseline", "known.json", "--fail-on",
                                       "warning"};
  EXPECT_EQ(work.json(check).status, 0);

  fs::rename(work.path() / "a.py", work.path() / "z.py");
  work.write("b.py", "import z\nimport c\n");
  EXPECT_EQ(work.json(check).status, 0);

  work.write("c.py", "\nimport z\n");
  const Reply grown = work.json({"static", "--baseline", "known.json"});
  EXPECT_EQ(grown.status, 1);
  EXPECT_THAT(grown.finding("new-cycle").at("message"), HasSubstr("b.py → c.py → z.py → b.py"));
  work.write("assay.toml", "[tunnel]\nbaseline = 'known.json'\n");
  EXPECT_EQ(work.run({"audit"}).status, 1);

  work.write("b.py", "\n");
  EXPECT_THAT(rules_of(work.json(check)), ElementsAre("stale-baseline"));
  work.write("c.py", std::string("\0\1", 2));
  EXPECT_EQ(work.json({"static"}).status, 1);
}

TEST(TunnelBaseline, MustBeOne) {
  const Tunnel work({{"a.py", "import b\n"}, {"b.py", "import a\n"}, {"notes.json", "{}"}});
  expect_refusal(work.json({"static", "--baseline", "absent.json"}), "absent.json");
  expect_refusal(work.json({"static", "--baseline", "notes.json"}), "not a baseline");
  expect_refusal(work.json({"static", "--write-baseline", "notes.json"}), "will not overwrite");
  work.json({"static", "--write-baseline", "known.json"});
  expect_refusal(work.json({"static", "--baseline", "known.json", "--level", "package"}),
                 "a baseline of files");
}

}  // namespace
}  // namespace assay::test
