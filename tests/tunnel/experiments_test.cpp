// Wind Tunnel's validation experiments, by their numbers. 07 and 08 are arithmetic, and 19 is of
// friction, which is not computed. 14 and 25 are among the tests of ablation.
#include <complex>
#include <numbers>
#include <random>

#include "tunnel/dynamics/purpose.h"
#include "tunnel/regime.h"
#include "tunnel/structure/tension.h"
#include "tunnel/support.h"

namespace assay::test {
namespace {

using std::numbers::pi;
using Vector = std::vector<double>;

class TunnelExperiment : public testing::Test {
 protected:
  static double entropy(const Vector& state, double radius = 1) {
    return tunnel::semantic_entropy({{0, 0}, radius, 2.5}, state);
  }

  Vector point(double reach = 5) {
    std::uniform_real_distribution<double> within(-reach, reach);
    return {within(random), within(random)};
  }

  Reply ring(int trips, double gain, const std::string& settings = {}) const {
    work.write("assay.toml", settings);
    work.write_ring(trips, 0.3, [&](int, double value) { return value + gain; });
    return work.json({"dynamic", "traces"});
  }

  /// R_dyn of all-to-all Kuramoto oscillators, from start to end, checked against their own order.
  Vector simulate(int count, double coupling) {
    std::normal_distribution<double> rates;
    Vector rate;
    std::vector<Vector> phases(1);
    for (int unit = 0; unit < count; ++unit) {
      rate.push_back(rates(random));
      phases[0].push_back(point(pi)[0]);
    }
    std::complex<double> mean;
    for (int step = 0; step <= 2000; ++step) {
      mean = 0;
      std::ranges::for_each(phases.back(),
                            [&](double phase) { mean += std::polar(1.0 / count, phase); });
      Vector next = phases.back();
      for (int unit = 0; unit < count; ++unit) {
        next[unit] +=
            0.01 * (rate[unit] + coupling * std::abs(mean) * std::sin(std::arg(mean) - next[unit]));
      }
      phases.push_back(next);
    }
    for (int unit = 0; unit < count; ++unit) {
      work.write_trace(std::to_string(unit), 21,
                       [&](int at) { return Vector{phases[100UL * at][unit]}; });
    }
    const Json series = work.json({"dynamic", "traces"}).json.at("r_dyn_series");
    EXPECT_NEAR(series.back().at(1), std::abs(mean), 1e-9);
    return {series.front().at(1), series.back().at(1)};
  }

  /// Each pair of units is joined by an edge of that tension.
  static tunnel::Graph pairs_with(const Vector& tensions) {
    tunnel::Graph graph;
    for (const double tension : tensions) {
      const auto first = static_cast<tunnel::UnitIndex>(graph.units.size());
      graph.units.insert(graph.units.end(), {{"from", 0}, {"to", tension}});
      graph.edges.push_back({first, first + 1});
    }
    return graph;
  }

  Tunnel work;
  std::mt19937 random{
      static_cast<unsigned>(testing::UnitTest::GetInstance()->current_test_info()->name()[2])};
};

TEST_F(TunnelExperiment, E01And02EntropyFallsOnApproachAndIsLipschitz) {
  for (int at = 0; at < 2000; ++at) {
    const Vector one = point();
    const Vector other = point();
    ASSERT_LE(entropy({0.9 * one[0], 0.9 * one[1]}), entropy(one));
    ASSERT_LE(std::abs(entropy(one) - entropy(other)),
              std::hypot(one[0] - other[0], one[1] - other[1]) + 1e-12);
  }
}

TEST_F(TunnelExperiment, E03And04And13TheFloorIsBetaThroughoutTheCell) {
  double least = INFINITY;
  for (int at = 0; at < 6000; ++at) {
    least = std::min(least, entropy(point()));
    ASSERT_EQ(entropy(point(0.7)), 2.5);
  }
  EXPECT_EQ(least, 2.5);
  EXPECT_EQ(entropy({-1, 0}), entropy({1, 0}));
  EXPECT_GT(entropy({1.001, 0}), 2.5);
  for (int shrink = 1; shrink <= 50; ++shrink) {
    EXPECT_EQ(entropy({0.3, 0.4}, 1 + 1.0 / shrink), 2.5);
  }
}

TEST_F(TunnelExperiment, E05And06LocalChecksMissWhatTheLoopGains) {
  const std::string ranges = "[tunnel.ranges]\na = [0, 1]\nb = [0, 1]\nc = [0, 1]\n";
  EXPECT_EQ(ring(1, 0, ranges).json.at("drift_count"), 0);
  const Reply once = ring(1, 0.05, ranges);
  EXPECT_EQ(once.json.at("drift_count"), 0);
  EXPECT_NEAR(once.json.at("loops").at(0).at("total"), 0.15, 1e-12);
  EXPECT_EQ(ring(6, 0.05, ranges).json.at("drift_events").at(0).at("t"), 5);
}

TEST_F(TunnelExperiment, E09And24HolonomyIsThreeTimesAnEdgesGain) {
  for (const double gain : {0.0, 0.01, 0.03, 0.05, 0.1, 0.2, 0.3}) {
    const Reply reply = ring(1, gain);
    EXPECT_NEAR(reply.json.at("loops").at(0).at("slope"), 3 * gain, 1e-12);
    EXPECT_EQ(reply.json.at("violations").size(), gain > 0 ? 1 : 0);
  }
}

TEST_F(TunnelExperiment, E10HolonomyIsFromTheDeclaredMap) {
  for (const double step : {1.0, 1.01, 1.1, 0.0}) {
    const Reply reply = ring(1, step / 3, "[[tunnel.loop]]\nunits = ['a', 'b', 'c']\noffset = 1\n");
    EXPECT_NEAR(reply.json.at("loops").at(0).at("largest"), std::abs(step - 1), 1e-12);
  }
}

TEST_F(TunnelExperiment, E11DriftLeavesTheCell) {
  work.write("assay.toml", "[tunnel.ranges]\na = [-1, 1]\n");
  for (const auto& [drift, trip] :
       {std::pair(0.0, 0), {0.01, 70}, {0.05, 14}, {0.1, 8}, {0.3, 3}}) {
    work.write_ring(999, 0.3, [gain = drift](int edge, double value) {
      return edge == 0 ? value + gain : value;
    });
    const Json events = work.json({"dynamic", "traces"}).json.at("drift_events");
    EXPECT_EQ(events.empty() ? 0 : events.at(0).at("t").get<int>(), trip);
  }
}

TEST_F(TunnelExperiment, E12AChainHasNoHolonomyAndIsJudgedAtItsEnds) {
  work.write_graph({{"in", "out"}});
  work.write("assay.toml", "[tunnel.ranges]\nout = [7, 7]\n");
  work.write_trace("in", 2, [](int at) { return Vector{3.0 + at}; });
  work.write_trace("out", 2, [](int at) { return Vector{2 * (3.0 + at) + 1}; });
  const Reply reply = work.json({"dynamic", "traces"});
  EXPECT_THAT(reply.json.at("violations"), IsEmpty());
  EXPECT_EQ(reply.json.at("drift_count"), 1);
}

TEST_F(TunnelExperiment, E15StrongCouplingRaisesTheOrder) {
  const Vector order = simulate(5, 3);
  EXPECT_GT(order[1], order[0]);
}

TEST_F(TunnelExperiment, E16OrderIsOneWhenAlignedAndZeroWhenSpread) {
  for (const auto& [phases, order] :
       {std::pair(Vector{1, 1}, 1), {{0, pi}, 0}, {{0, pi / 2, pi, 3 * pi / 2}, 0}}) {
    for (std::size_t unit = 0; unit < phases.size(); ++unit) {
      work.write_trace(std::to_string(unit), 1,
                       [phase = phases[unit]](int) { return Vector{phase}; });
    }
    EXPECT_NEAR(work.json({"dynamic", "traces"}).json.at("phase").at("r_dyn"), order, 1e-12);
  }
}

// With rates of deviation 1, K_c is 2/π. Order sets in only well above it.
TEST_F(TunnelExperiment, E17And20WeakCouplingGivesNoOrder) {
  EXPECT_LT(simulate(50, 0.1 * 2 / pi)[1], 0.5);
  EXPECT_LT(simulate(50, 1.2 * 2 / pi)[1], 0.5);
  EXPECT_GT(simulate(50, 6 * 2 / pi)[1], 0.8);
}

TEST_F(TunnelExperiment, E18TwoValuesFallInEachRegime) {
  const Vector orders{0.1, 0.29, 0.3, 0.49, 0.5, 0.79, 0.8, 0.94, 0.95, 1};
  for (std::size_t at = 0; at < orders.size(); ++at) {
    EXPECT_EQ(tunnel::regime_of(orders[at]).label, tunnel::regimes.at(at / 2).label);
  }
}

TEST_F(TunnelExperiment, E21And22TheEstimateFallsWithTension) {
  EXPECT_NEAR(measure_tension(pairs_with({0.1, 1.4, 1.1})).order.value_or(0), 0.420350, 1e-6);
  for (const double tension : {0.0, 0.2, 0.5, 1.0, 2.0, 5.0}) {
    EXPECT_EQ(measure_tension(pairs_with({tension})).order, std::exp(-tension));
  }
}

TEST_F(TunnelExperiment, E23AConnectedGraphHasATenseClusterButNoZone) {
  const tunnel::Graph graph{
      .units = {{"a", 0}, {"b", 0.075}, {"c", 0.04}, {"d", 0.04}, {"e", 2.54}},
      .edges = {{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 3}, {.from = 2, .to = 3, .has_gap = true}}};
  const tunnel::Tension tension = measure_tension(graph);
  EXPECT_NEAR(tension.order.value_or(0), 0.358796, 1e-6);
  EXPECT_THAT(tension.zones, IsEmpty());
  EXPECT_NEAR(tension.clusters.at(0).order, 0.135335, 1e-6);
}

}  // namespace
}  // namespace assay::test
