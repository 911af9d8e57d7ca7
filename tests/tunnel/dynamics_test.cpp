// Traces, loops, ranges and phases.
#include <numbers>
#include <random>

#include "base/parallel.h"
#include "tunnel/dynamics/dynamics.h"
#include "tunnel/support.h"

namespace assay::test {
namespace {

Json only_loop(const Tunnel& work, const std::string& declaration = {}) {
  work.write("assay.toml",
             declaration.empty() ? "" : "[[tunnel.loop]]\nunits = ['a', 'b', 'c']\n" + declaration);
  const Reply reply = work.json({"dynamic", "traces"});
  EXPECT_EQ(reply.status, 0) << reply.err;
  return reply.json.at("loops").at(0);
}

TEST(TunnelLoops, GiveEachTripItsSlopeAndTheEdgeThatLeaks) {
  const Tunnel work;
  work.write_ring(20, 5, [](int edge, double value) { return edge == 1 ? value - 0.25 : value; });
  const Json loop = only_loop(work);
  EXPECT_EQ(loop.at("verdict"), "drifts");
  EXPECT_EQ(loop.at("slope"), -0.25);
  EXPECT_EQ(loop.at("interval"), Json({-0.25, -0.25}));
  EXPECT_EQ(loop.at("enters_at").at("to"), "c");
  EXPECT_EQ(loop.at("holonomy_per_trip").size(), 20);
  EXPECT_EQ(loop.at("holonomy_per_trip").at(7), Json({7, -0.25}));
}

TEST(TunnelLoops, AreHeldToWhatIsDeclared) {
  const Tunnel work;
  work.write_ring(12, 3, [](int edge, double value) {
    return edge == 0 ? 2 * value : edge == 1 ? value + 1 : value;
  });
  EXPECT_EQ(only_loop(work, "expect = 'affine'\nscale = 2\noffset = 1").at("verdict"), "exact");
  EXPECT_THAT(work.json({"dynamic", "traces"}).json.at("violations"), IsEmpty());
  const Json wrong = only_loop(work, "matrix = [[2]]\nsteps = [{scale = 2}, {}, {}]");
  EXPECT_EQ(wrong.at("slope"), 1.0);
  EXPECT_EQ(wrong.at("enters_at").at("from"), "b");
  EXPECT_EQ(work.json({"dynamic", "traces"}).json.at("violations").at(0).at("magnitude"), 12.0);
  EXPECT_EQ(only_loop(work, "expect = 'identity'").at("verdict"), "undecided");
}

TEST(TunnelLoops, ConserveASumWithinAStateOrAcrossUnits) {
  const Tunnel work;
  for (const double leak : {0.0, 0.5}) {
    work.write_trace("a", 30, [](int at) { return std::vector{100.0 - 3 * at}; });
    work.write_trace("b", 30, [](int at) { return std::vector{1.0 * at}; });
    work.write_trace("c", 30, [&](int at) { return std::vector{(2 - leak) * at}; });
    EXPECT_EQ(only_loop(work, "expect = 'conserved-sum'").at("slope"), -leak);
    for (const char* unit : {"a", "b", "c"}) {
      work.write_trace(unit, 30, [&](int at) { return std::vector{50.0 - at, (1 + leak) * at}; });
    }
    EXPECT_EQ(only_loop(work, "expect = 'Conserved Sum'").at("slope"), leak);
  }
}

TEST(TunnelLoops, GrowthIsMeasuredNotAssumed) {
  const Tunnel work;
  work.write_ring(40, 8, [](int edge, double value) { return edge == 0 ? value / 2 : value; });
  EXPECT_THAT(work.run({"tunnel", "dynamic", "traces"}).out, HasSubstr("levels off"));
  work.write_ring(40, 8, [](int edge, double value) { return edge == 0 ? -value : value; });
  EXPECT_EQ(only_loop(work).at("verdict"), "no-drift");
  EXPECT_EQ(only_loop(work, "tolerance = 1").at("trips_past_tolerance"), 40);
  EXPECT_EQ(work.json({"dynamic", "traces", "--fail-on", "error"}).status, 1);
}

TEST(TunnelLoops, FollowTimeWhenUnitsReportAtDifferentRates) {
  const Tunnel work({{"traces/a.jsonl", R"({"t": 0, "state": [0]}
{"t": 5, "state": [1]}
{"t": 9, "state": [2]})"}});
  work.write_graph({{"a", "b"}, {"b", "a"}});
  work.write_trace("b", 10, [](int at) { return std::vector{at < 5 ? 1.0 : 2.0}; });
  work.write("assay.toml", "[[tunnel.loop]]\nunits = ['a', 'b']\n");
  const Json loop = work.json({"dynamic", "traces"}).json.at("loops").at(0);
  EXPECT_EQ(loop.at("trips"), 2);
  EXPECT_EQ(loop.at("edges").at(0).at("gain"), 1.0);
}

TEST(TunnelLoops, NoiseIsSeldomCalledDriftAndASmallLeakIs) {
  std::mt19937 random(testing::UnitTest::GetInstance()->current_test_info()->name()[0]);
  std::normal_distribution<double> noise;
  int alarms = 0;
  int found = 0;
  for (int run = 0; run < 1000; ++run) {
    std::array<tunnel::TrendMeter, 3> meters;
    double before = noise(random);
    for (int trip = 0; trip < 300; ++trip) {
      const double now = noise(random);
      meters[0].add(now);
      meters[1].add(now - before);
      meters[2].add(now - std::exchange(before, now) + 0.2);
    }
    const auto drifts = [&](int which) {
      return meters.at(which).conclude(1e-6, tunnel::false_alarm_risk).verdict >
                     tunnel::LoopVerdict::NoDrift
                 ? 1
                 : 0;
    };
    alarms += drifts(0) + drifts(1);
    found += drifts(2);
  }
  EXPECT_LE(alarms, 1);
  EXPECT_GT(found, 980);
}

TEST(TunnelExample, LeaksThoughItsTestsPassAndRaisesNoAlarmOnceMended) {
  REQUIRE_TOOL("cc");
  const Tunnel work;
  const std::string example = source_root() / "examples/tunnel";
  const Reply leaky = work.shell(fmt::format("'{}/run' --json", example));
  EXPECT_THAT(leaky.err, HasSubstr("unit tests: all pass"));
  EXPECT_EQ(leaky.status, 1);
  EXPECT_EQ(leaky.json.at("loops").at(0).at("enters_at").at("to"), "ledger");
  EXPECT_EQ(work.shell(fmt::format("'{}/run' --mended", example)).status, 0);
  const Reply mended = work.shell(fmt::format(R"(set -e; cp '{}'/* .; mkdir traces
cc -DMENDED -o simulate simulate.c payments.c ledger.c reconciler.c -lm; rm ./*.[ch]
for seed in $(seq 100); do
  (cd traces; ../simulate $seed)
  "$ASSAY" tunnel dynamic traces --fail-on warning | grep -c 'no-drift'
done | grep -c 1)",
                                              example));
  EXPECT_EQ(mended.out, "100\n") << mended.err;
}

TEST(TunnelRanges, AreCheckedOrSaidNotToBe) {
  const Tunnel work;
  work.write_trace("a", 5, [](int at) { return std::vector{0.0, 1.0 * at}; });
  work.write_trace("b", 5, [](int) { return std::vector{1.0, 1.0}; });
  EXPECT_THAT(work.run({"tunnel", "dynamic", "traces"}).out,
              HasSubstr("Aperture drift     : not checked"));
  work.write("assay.toml", "[tunnel.ranges]\na = [[0, 0], [-inf, 2.5]]\nb = [0, 1]\nc = [0, 1]\n");
  const Reply reply = work.json({"dynamic", "traces"});
  EXPECT_EQ(reply.json.at("drift_events").size(), 2);
  EXPECT_EQ(reply.json.at("drift_events").at(0).at("state"), Json({0, 3}));
  EXPECT_EQ(reply.finding("aperture-drift").at("line"), 4);
  EXPECT_EQ(reply.finding("range-not-checked").at("line"), 4);

  work.write("assay.toml", "");
  fs::copy(work.path() / "traces", work.path() / "good");
  work.write_trace("a", 6, [](int at) { return std::vector{0.0, 1.0 * at}; });
  EXPECT_EQ(work.json({"dynamic", "traces", "--ranges-from", "good"}).json.at("drift_count"), 1);
}

TEST(TunnelSettings, FaultsAreNamedByLine) {
  const Tunnel work;
  work.write_ring(3, 0, [](int, double value) { return value; });
  for (const auto& [text, cause] :
       Pairs{{"[tunnel]\nphaze = 'raw'", "assay.toml:2:1: error: unknown setting `phaze`"},
             {"[tunnel]\nphase = 'fourier'", "expected one of"},
             {"[tunnel.ranges]\na = [2, 1]", "assay.toml:2:5"},
             {"[tunnel.cell]\nradius = -1", "above 0"},
             {"[tunnel]\nbaseline = '../x'", "within the project"},
             {"[[tunnel.loop]]\nexpect = 'identity'", "needs `units`"},
             {"[[tunnel.loop]]\nunits = ['a']\nexpect = 'offset'", "takes `offset`"},
             {"[[tunnel.loop]]\nunits = ['a']\noffset = [1, 2]", "does not fit"}}) {
    work.write("assay.toml", text);
    expect_refusal(work.json({"dynamic", "traces"}), cause);
  }
  work.write("assay.toml", "[[tunnel.loop]]\nunits = ['a', 'typo']");
  EXPECT_EQ(work.json({"dynamic", "traces"}).finding("loop-not-checked").at("level"), "error");
}

TEST(TunnelTraces, ABadLineIsNamed) {
  for (const auto& [line, cause] :
       Pairs{{R"({"t": 1, "state": [1)", "expected JSON"},
             {R"({"t": 1, "state": [NaN]})", "NaN"},
             {R"({"t": 1, "state": [null]})", "expected only numbers"},
             {R"({"t": "1", "state": [1]})", "expected a number for `t`"},
             {R"({"t": 1})", "expected an array"},
             {R"({"t": 1, "state": [1, 2]})", "unequal dimensions"},
             {std::string(5 << 20, '['), "the line is past the limit"}}) {
    const Tunnel work({{"traces/a.jsonl", "{\"t\": 0, \"state\": [0]}\n\n" + line}});
    expect_refusal(work.json({"purpose", "traces"}), "a.jsonl:3: " + cause);
  }
  expect_refusal(Tunnel({{"traces/a.jsonl", "\n"}}).json({"dynamic", "traces"}),
                 "found no samples");
}

Json series_of(const std::string& one, const std::string& other = R"({"t": 0, "state": [0]})") {
  return Tunnel({{"traces/a.JSONL", one}, {"traces/b.jsonl", other}})
      .json({"dynamic", "traces", "--dt", "1"})
      .json.at("r_dyn_series");
}

TEST(TunnelTraces, TimesMayBeUnixOrUnsortedAndEndsAreHeld) {
  const Json plain = series_of("{\"t\": 0, \"state\": [0]}\n{\"t\": 2, \"state\": [2]}");
  EXPECT_NEAR(plain.at(1).at(1), std::cos(0.5), 1e-12);
  EXPECT_EQ(
      series_of("\xEF\xBB\xBF{\"t\": 2, \"state\": [2]}\r\n \r\n{\"t\": 0, \"state\": [0]}\r\n"),
      plain);
  EXPECT_EQ(series_of("{\"t\": 1700000000, \"state\": [0]}\n{\"t\": 1700000002, \"state\": [2]}",
                      R"({"t": 1700000000, "state": [0]})"),
            plain);
  EXPECT_EQ(series_of("{\"t\": 0, \"state\": [0]}\n{\"t\": 2, \"state\": [2]}",
                      R"({"t": 4, "state": [0]})")
                .at(4)
                .at(1),
            plain.at(2).at(1));
  EXPECT_EQ(series_of(R"({"t": 0, "state": [0]})").size(), 1);

  const Reply odd =
      Tunnel({{"traces/a.jsonl", "{\"t\": 1e13, \"state\": [0]}\n{\"t\": 0, \"state\": [0]}"},
              {"traces/b.jsonl", R"({"t": 0, "state": [0, 0]})"}})
          .json({"dynamic", "traces"});
  EXPECT_THAT(rules_of(odd),
              testing::IsSupersetOf({"unsorted-times", "unequal-dimensions", "step-widened"}));
}

TEST(TunnelTraces, ComeBackInOrderFromMemoryAndFromDisk) {
  tunnel::Spool spool;
  spool.keep(std::vector<double>((32 << 20) / sizeof(double) - 5000));
  tunnel::Track track("a", spool, nullptr);
  constexpr int count = 10'007;
  for (int at = 0; at < count; ++at) {
    const double time = at * 5003 % count;
    track.add(time, std::array{-time}, "file", at);
  }
  track.flush();
  double expected = 0;
  for (tunnel::TrackReader reader(track); !reader.is_done(); reader.advance(), ++expected) {
    ASSERT_EQ(reader.time(), expected);
    ASSERT_EQ(reader.state()[0], -expected);
  }
  EXPECT_EQ(expected, count);
}

TEST(TunnelPhases, EstimatorsIgnoreScaleAndNeedSomethingThatTurns) {
  const Tunnel work;
  const auto phase_with = [&](const std::string& estimator) {
    return work.json({"dynamic", "traces", "--phase", estimator}).json.at("phase");
  };
  const auto wave = [](double size, double pace) {
    return [=](int at) {
      return std::vector{7 + size * std::sin(pace * at + 3 * std::sin(at / 41.0))};
    };
  };
  work.write_trace("a", 400, wave(1, 0.5));
  work.write_trace("b", 400, wave(1000, 0.5));
  EXPECT_GT(phase_with("analytic").at("r_dyn"), 0.99);
  EXPECT_LE(phase_with("analytic").at("p_value"), 0.05);
  work.write_trace("b", 400, wave(1, 0.83));
  EXPECT_NEAR(phase_with("analytic").at("r_dyn"), 2 / std::numbers::pi, 0.05);
  EXPECT_NEAR(phase_with("event").at("r_dyn"), 1, 1e-9);
  work.write_trace("b", 400, wave(0, 0));
  EXPECT_TRUE(phase_with("analytic").at("r_dyn").is_null());
  EXPECT_EQ(work.json({"run", ".", "traces", "--phase", "analytic"}).status, 1);
}

TEST(TunnelPurpose, OnlyThoseFarFromThePackAreListed) {
  const Tunnel work;
  for (int unit = 0; unit < 25; ++unit) {
    work.write_trace(fmt::format("u{}", unit), 1,
                     [&](int) { return std::vector{unit == 3 ? 9.0 : 0.0}; });
  }
  EXPECT_EQ(work.json({"purpose", "traces"}).json.at("purposeless"), Json({"u3"}));
  const Reply wide = work.json({"purpose", "traces", "--radius", "20"});
  EXPECT_THAT(wide.json.at("purposeless"), IsEmpty());
  EXPECT_THAT(wide.finding("purpose-undetermined").at("message"), HasSubstr("undetermined"));
  work.write("assay.toml", "[tunnel.cell]\ncentre = [9]\nbeta = 2\n");
  const Reply moved = work.json({"purpose", "traces"});
  EXPECT_EQ(moved.json.at("p_or_full"), 0.04);
  EXPECT_EQ(moved.json.at("entropy").at("u0"), 10.0);
  EXPECT_THAT(rules_of(moved), Contains("outside-cell"));
}

Json batch_of(const std::string& service, int trip, int hop, const Json& value) {
  const Json span{{"traceId", fmt::format("{:032x}", trip)},
                  {"spanId", fmt::format("{:016x}", hop + 1)},
                  {"parentSpanId", hop == 0 ? "" : fmt::format("{:016x}", hop)},
                  {"name", "handle"},
                  {"startTimeUnixNano", fmt::format("17000000{:02}{:03}000000", trip, hop)},
                  {"attributes",
                   {{{"key", "http.status_code"}, {"value", {{"intValue", "200"}}}},
                    {{"key", "amount"}, {"value", value}}}}};
  return {{"resource",
           {{"attributes", {{{"key", "service.name"}, {"value", {{"stringValue", service}}}}}}}},
          {"scopeSpans", {{{"spans", {span}}}}}};
}

TEST(TunnelSpans, GiveUnitsStatesAndCallsWithNothingDeclared) {
  Json batches;
  std::string lines;
  for (int trip = 19; trip >= 0; --trip) {
    batches.push_back(batch_of("pay", trip, 2, {{"stringValue", "callback"}}));
    batches.push_back(batch_of("book", trip, 1, {{"doubleValue", trip + 1}}));
    batches.push_back(batch_of("pay", trip, 0, {{"intValue", std::to_string(trip)}}));
  }
  for (const Json& batch : batches) {
    lines += Json{{"resourceSpans", {batch}}}.dump() + "\r\n";
  }
  const Tunnel work(
      {{"whole.json", Json{{"resourceSpans", batches}}.dump(2)}, {"traces/lines.jsonl", lines}});
  for (const char* traces : {"whole.json", "traces"}) {
    const Reply reply = work.json({"dynamic", traces});
    const Json& loop = reply.json.at("loops").at(0);
    EXPECT_EQ(loop.at("slope"), 1.0);
    EXPECT_EQ(loop.at("enters_at").at("to"), "book");
    EXPECT_EQ(reply.json.at("phase").at("time_origin"), 1.7e9);
  }
  work.write("assay.toml", "[tunnel.otlp]\nunit = 'span'\nstate = ['http.status_code']\n");
  EXPECT_EQ(work.json({"purpose", "traces"}).json.at("cell").at("centre"), Json({200}));
  work.write("traces/lines.jsonl", lines + "{\"resourceSpans\": [}\n");
  expect_refusal(work.json({"dynamic", "traces"}), "lines.jsonl:61: this is not JSON");
}

const Files& leaking_program() {
  static const Files files{{"c/loop.c",
                            "#include <stdio.h>\nlong pay(long cents) { return cents; }\nlong "
                            "book(long cents) { return cents - 1; }\n"
                            "int main(void) { long cents = 5; for (int i = 0; i < 30; ++i) cents = "
                            "book(pay(cents)); printf(\"%ld\\n\", cents); }\n"},
                           {"c/Makefile", "loop: loop.c\n\t$(CC) $(CFLAGS) -o loop loop.c\n"},
                           {"test.sh", "test \"$(./loop)\" = -25\n"},
                           {"assay.toml", "[[tunnel.loop]]\nunits = ['pay', 'book']\n"}};
  return files;
}

TEST(TunnelCalls, ARecordingGivesEachFunctionsResults) {
  REQUIRE_TOOL("make");
  const Tunnel work(leaking_program());
  const Reply recorded =
      work.run({"port", "record", "--c", "c", "--tests", "test.sh", "--program", "./loop"});
  ASSERT_EQ(recorded.status, 0) << recorded.out << recorded.err;
  const Json loop = work.json({"dynamic", "golden"}).json.at("loops").at(0);
  EXPECT_EQ(loop.at("trips"), 29);
  EXPECT_EQ(loop.at("slope"), -1.0);
  EXPECT_EQ(loop.at("enters_at").at("to"), "book");
}

TEST(TunnelCalls, ATraceWithoutValuesGivesOnlyTimes) {
  REQUIRE_TOOL("cc");
  const Tunnel work(leaking_program());
  ASSERT_EQ(
      work.shell(
              R"(cc -g -finstrument-functions c/loop.c && LD_PRELOAD="${ASSAY%/*}/../lib/libtracer.so" TRACE_OUTPUT=calls.log ./a.out)")
          .status,
      0);
  const Reply reply = work.json({"dynamic", "calls.log"});
  EXPECT_EQ(reply.json.at("phase").at("estimator"), "event");
  EXPECT_NEAR(reply.json.at("phase").at("r_dyn"), 0, 1e-9);
  EXPECT_EQ(reply.finding("loop-not-checked").at("level"), "error");
  expect_refusal(work.json({"purpose", "calls.log"}), "no states");
}

TEST(TunnelEvidence, ATraceThatEndsEarlyDoesNotClearItsLoop) {
  const Tunnel work({{"assay.toml", "[[tunnel.loop]]\nunits = ['a', 'b']\n"}});
  work.write_trace("a", 50, [](int at) { return std::vector{at < 10 ? 1.0 : at}; });
  work.write_trace("b", 3, [](int) { return std::vector{1.0}; });
  const Reply reply = work.json({"dynamic", "traces", "--fail-on", "error"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_EQ(reply.json.at("loops").at(0).at("verdict"), "not-checked");
  EXPECT_THAT(reply.json.at("loops").at(0).value("reason", ""), HasSubstr("46 of the 50 samples"));
}

TEST(TunnelEvidence, SwingsThatGrowAreNotNoise) {
  const Tunnel work;
  work.write_ring(49, 100, [](int edge, double value) { return edge == 0 ? -1.2 * value : value; });
  EXPECT_EQ(work.json({"dynamic", "traces"}).json.at("loops").at(0).at("verdict"), "undecided");
}

TEST(TunnelEvidence, RunWithoutTracesSaysWhatItDidNotCheck) {
  const Tunnel work(
      {{"assay.toml", "[[tunnel.loop]]\nunits = ['a']\n[tunnel.ranges]\nb = [0, 1]\n"}});
  work.write_graph({{"a", "b"}});
  const Reply reply = work.json({"run", "--fail-on", "error"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(rules_of(reply), UnorderedElementsAre("loop-not-checked", "range-not-checked"));
  EXPECT_EQ(work.json({"static", "--fail-on", "error"}).status, 0);
}

TEST(TunnelEvidence, ADurationNeverStandsInForANamedAttribute) {
  const auto reply_to = [](const std::string& name, const std::string& amount) {
    return Tunnel({{"assay.toml",
                    "[tunnel.ranges]\na = [0, 9]\n[tunnel.otlp]\nstate = '" + name + "'\n"},
                   {"spans.json",
                    R"({"resourceSpans": [{"scopeSpans": [{"spans": [{"name": "a",
                    "startTimeUnixNano": "5", "attributes": [{"key": "amount",
                    "value": {"stringValue": ")" +
                        amount + "\"}}]}]}]}]}"}})
        .json({"dynamic", "spans.json"});
  };
  EXPECT_THAT(rules_of(reply_to("amount", "10.50")), Contains("aperture-drift"));
  expect_refusal(reply_to("amount", "10,50"), "spans.json:1: expected a number for `amount`");
  expect_refusal(reply_to("amont", "10.50"), "has a number for `amont`");
}

}  // namespace
}  // namespace assay::test
