// wt's verbs, files, fields and statuses.
#include "tunnel/support.h"

namespace assay::test {
namespace {

/// Compares only the keys that `expected` has.
void expect_alike(const Json& actual, const Json& expected, double tolerance,
                  const std::string& at) {
  if (expected.is_number()) {
    EXPECT_NEAR(actual.get<double>(), expected.get<double>(), tolerance) << at;
  } else if (expected.is_object()) {
    for (const auto& [key, value] : expected.items()) {
      expect_alike(actual.at(key), value, tolerance, at + '.' + key);
    }
  } else if (expected.is_array()) {
    ASSERT_EQ(actual.size(), expected.size()) << at;
    for (std::size_t index = 0; index < expected.size(); ++index) {
      expect_alike(actual[index], expected[index], tolerance, fmt::format("{}[{}]", at, index));
    }
  } else {
    EXPECT_EQ(actual, expected) << at;
  }
}

Tunnel copy_of(const std::string& name) {
  Tunnel work;
  fs::copy(source_root() / "tests/cases/tunnel" / name, work.path(), fs::copy_options::recursive);
  return work;
}

class TunnelCase : public testing::TestWithParam<const char*> {};

TEST_P(TunnelCase, GivesItsFiguresFromEitherGraphLocation) {
  for (const bool is_hidden : {false, true}) {
    const Tunnel work = copy_of(GetParam());
    const Json expected = Json::parse(read_file(work.path() / "expected.json"));
    if (is_hidden) {
      fs::create_directory(work.path() / ".wt");
      fs::rename(work.path() / "wt-graph.json", work.path() / ".wt/graph.json");
    }
    std::vector<std::string> words = expected.at("args");
    words.insert(words.begin(), {"static", "."});
    expect_alike(work.json(words).json, expected.at("static"), expected.at("tolerance"), "static");
    words[0] = "run";
    words.insert(words.end(), fs::exists(work.path() / "traces") ? 1 : 0, "traces");
    const Reply reply = work.json(words);
    EXPECT_EQ(reply.status, expected.at("run_exit_code"));
    expect_alike(reply.json, expected.value("run", Json::object()), expected.at("tolerance"),
                 "run");
    EXPECT_EQ(read_file(work.path() / (is_hidden ? ".wt/output.json" : "wt-output.json")),
              reply.out);
    EXPECT_EQ(work.json({"report"}).json, reply.json);
  }
}

INSTANTIATE_TEST_SUITE_P(Tunnel, TunnelCase,
                         testing::Values("dead-unit", "depth-bound", "pipeline-dag",
                                         "rounding-loop"));

TEST(TunnelVerbs, TakeWtsShortForms) {
  const Tunnel work = copy_of("rounding-loop");
  EXPECT_THAT(work.run({"tunnel"}).out, HasSubstr("R_est   : 0.5866"));
  EXPECT_THAT(work.run({"tunnel", "."}).err, HasSubstr("because R is not at least 0.80"));
  EXPECT_THAT(work.run({"tunnel", ".", "traces"}).out, HasSubstr("Wind Tunnel Report"));
  EXPECT_THAT(work.run({"tunnel", "report", "wt-output.json"}).out, HasSubstr("|hol|=0.2000"));
  const Reply dynamic = work.json({"dynamic", "--dt", "0.5", "traces", "--backend", "ts"});
  EXPECT_EQ(dynamic.json.at("regime_actual"), "Phase-locked");
  EXPECT_EQ(dynamic.json.at("r_dyn_series").size(), 5);
  EXPECT_EQ(dynamic.json.at("violations").size(), 1);
  EXPECT_THAT(work.json({"dynamic", "traces", "--tol", "0.3"}).json.at("violations"), IsEmpty());
  EXPECT_THAT(work.json({"static", "--cycle-depth", "0"}).json.at("cycle_candidates"), IsEmpty());
  EXPECT_THAT(work.json({"static", "--threshold", "1.7"}).json.at("cycle_candidates"), IsEmpty());
  EXPECT_THAT(work.run({"tunnel", "run", "version"}).out, HasSubstr("assay 0."));
  EXPECT_THAT(work.run({"tunnel", "static", "help"}).out, HasSubstr("--cycle-depth"));
}

TEST(TunnelVerbs, RefuseBadUsage) {
  const Tunnel work = copy_of("rounding-loop");
  expect_refusal(work.json({"static", "--cycle-dept", "3"}), "--cycle-dept");
  expect_refusal(work.run({"tunnel", "static", "--tol"}), "--tol");
  expect_refusal(work.json({"dynamic", "traces", "--dt", "0"}), "--dt");
  expect_refusal(work.json({"static", "--threshold", "nan"}), "--threshold");
  expect_refusal(work.json({"static", "--backend", "hf"}), "never uploads");
  expect_refusal(work.json({"dynamic"}), "TRACES");
  expect_refusal(work.json({"statc"}), "did you mean `static`");
  expect_refusal(work.json({"report"}), "no saved result");
  expect_refusal(work.json({"report", "wt-graph.json"}), "not a result");
  work.write("huge.json", R"({"schema": 1e99})");
  expect_refusal(work.json({"report", "huge.json"}), "not a result");
  expect_refusal(Tunnel().json({"static"}), "found no wt-graph.json");
}

TEST(TunnelVerbs, GateOnFindingsOnlyWhenAsked) {
  const Tunnel work = copy_of("rounding-loop");
  EXPECT_EQ(work.json({"run", ".", "traces"}).status, 0);
  EXPECT_EQ(work.json({"run", ".", "traces", "--fail-on", "error"}).status, 1);
  EXPECT_EQ(work.json({"static", "--fail-on", "error"}).status, 0);
  EXPECT_EQ(work.json({"static", "--fail-on", "warning"}).status, 1);
  EXPECT_EQ(copy_of("dead-unit").json({"run", ".", "traces", "--fail-on", "never"}).status, 0);
}

TEST(TunnelVerbs, MarkWhatWasNotMeasured) {
  const Reply reply = copy_of("pipeline-dag").json({"run"});
  EXPECT_EQ(reply.json.at("s_flat_est"), 1.0);
  EXPECT_EQ(reply.json.at("measured").at("s_flat_est"), false);
  EXPECT_EQ(reply.json.at("regime"), "Coherent");
}

TEST(TunnelFiles, AGraphThatAssayDidNotWriteIsInput) {
  const Tunnel work({{"a.py", "import b\n"}, {"b.py", ""}});
  work.write_graph({{"x", "y"}, {"y", "z"}}, ".wt/graph.json");
  const std::string before = read_file(work.path() / ".wt/graph.json");
  EXPECT_EQ(work.json({"static", "--no-cache"}).json.at("graph").at("units"), 3);
  EXPECT_THAT(rules_of(work.json({"init", "--no-cache"})), Contains("graph-is-input"));
  expect_refusal(work.json({"static", "--save-graph", ".wt/graph.json"}), "will not overwrite");
  EXPECT_EQ(read_file(work.path() / ".wt/graph.json"), before);
}

TEST(TunnelFiles, ItsOwnGraphIsNeverStaleAndBecomesInputOnceEdited) {
  const Tunnel work({{"a.py", "import b\n"}, {"b.py", ""}});
  const Json from_source = work.json({"static"}).json.at("r_est");
  ASSERT_EQ(work.json({"init"}).status, 0);
  work.write("b.py", "import a\n");
  EXPECT_THAT(rules_of(work.json({"static"})), Contains("cycle"));
  ASSERT_EQ(work.shell("sed -i 's/b.py/renamed/g' .wt/graph.json").status, 0);
  const Reply edited = work.json({"static"});
  EXPECT_EQ(edited.json.at("graph").at("origin"), "file");
  EXPECT_EQ(edited.json.at("r_est"), from_source);
  ASSERT_EQ(work.shell(R"(sed -i 's/"version":1/"version":2/' .wt/graph.json)").status, 0);
  expect_refusal(work.json({"static"}), "format version 2");
}

TEST(TunnelFiles, WtsOwnResultIsShownAndKept) {
  const Tunnel work = copy_of("dead-unit");
  const std::string theirs =
      Json::parse(read_file(work.path() / "expected.json")).at("run").dump(2);
  work.write("wt-output.json", theirs);
  EXPECT_THAT(work.run({"tunnel", "report"}).out, HasSubstr("-0.2500 [purposeless]"));
  EXPECT_EQ(work.json({"report"}).json.at("job"), "tunnel");
  work.json({"run"});
  work.json({"run"});
  EXPECT_EQ(read_file(work.path() / "wt-output.json.old"), theirs);
  EXPECT_FALSE(fs::exists(work.path() / "wt-output.json.old.old"));
}

TEST(TunnelFiles, NoLinkLeadsAWriteOutOfTheProject) {
  const Tunnel work({{"a.py", "import b\n"}, {"b.py", ""}});
  fs::create_directory_symlink(work.outside() / "config", work.path() / ".wt");
  expect_refusal(work.json({"init"}), "leads out of the project");
  expect_refusal(work.json({"run"}), "leads out of the project");
  EXPECT_TRUE(fs::is_empty(work.outside() / "config"));
}

TEST(TunnelGraphs, FaultsAreNamedByLine) {
  const std::string unit = R"({"id": "a", "aperture": [], "production": [], "freq_est": 1})";
  const auto reply_to = [](const std::string& text) {
    return Tunnel({{"wt-graph.json", text}}).json({"static"});
  };
  const auto with_units = [&](const std::string& units) {
    return reply_to("{\"edges\": [], \"units\": [\n" + units + "]}");
  };
  expect_refusal(with_units(unit + ",\n" + unit), "wt-graph.json:3:1: duplicate id `a`");
  expect_refusal(with_units(R"({"id": "a", "aperture": [], "production": []})"),
                 ":2:1: this unit has no `freq_est`");
  expect_refusal(with_units(R"({"id": "a", "freq_est": NaN})"), "wt-graph.json:2:");
  expect_refusal(with_units(R"({"id": 7})"), ":2:1: expected a string for `id`");
  expect_refusal(with_units(""), "no units");
  expect_refusal(reply_to(""), "not JSON");
  expect_refusal(reply_to("[]"), "expected an object");
  expect_refusal(reply_to("{\"units\": [" + unit + "], \"edges\": []} {}"), "not JSON");
  expect_refusal(reply_to("{\"units\": [" + unit + "]}"), "needs `units` and `edges`");

  const Reply dangling = reply_to("\xEF\xBB\xBF{\"units\": [" + unit +
                                  "],\r\n\"edges\": [{\"from\": \"a\", \"to\": \"ghost\"}]}\r\n");
  EXPECT_EQ(dangling.finding("dangling-edge").at("line"), 2);
  EXPECT_NEAR(dangling.json.at("r_est"), std::exp(-1), 1e-12);
}

TEST(TunnelGraphs, NoEdgesAreNoEvidence) {
  const Tunnel work(
      {{"wt-graph.json",
        R"({"units": [{"id": "a", "aperture": [], "production": [], "freq_est": 1}], "edges": []})"}});
  const Reply reply = work.json({"static"});
  EXPECT_EQ(reply.json.at("regime"), "NoEvidence");
  EXPECT_TRUE(reply.json.at("r_est").is_null());
  EXPECT_EQ(work.json({"run"}).status, 1);
  EXPECT_EQ(work.json({"static", "--fail-on", "error"}).status, 1);
  EXPECT_THAT(work.run({"tunnel", "report"}).out, HasSubstr("No evidence"));
}

TEST(TunnelViews, NamesStayText) {
  REQUIRE_TOOL("dot");
  const std::string name = "<script>\"]; x\\ &lt; `#\n";
  const Tunnel work;
  work.write_graph({{name, "end"}, {"end", name}});
  work.write_trace("end", 3, [](int at) { return std::vector{1.0 * at}; });
  work.json({"run", ".", "traces", "--html", "page.html", "--dot", "graph.dot", "--mermaid",
             "graph.mmd"});
  const std::string page = read_file(work.path() / "page.html");
  EXPECT_THAT(page, Not(HasSubstr("<script")));
  for (const char* part : {"&lt;script&gt;", "link cycle cut", "R_dyn over time",
                           "Drift for each loop", "<polyline"}) {
    EXPECT_THAT(page, HasSubstr(part));
  }
  const Reply drawn = work.shell("dot -Tsvg graph.dot");
  EXPECT_EQ(drawn.status, 0) << drawn.err;
  EXPECT_THAT(drawn.out, HasSubstr("&lt;script&gt;&quot;]; x\\ &amp;lt;"));
  const std::string mermaid = read_file(work.path() / "graph.mmd");
  EXPECT_THAT(mermaid,
              HasSubstr("u0[\"#60;script#62;#34;#93;#59; x#92; #38;lt#59; #96;#35;#92;x0a\"]"));
  EXPECT_THAT(mermaid, HasSubstr("==>|cut|"));
}

TEST(TunnelViews, TheRegimeIsColouredOnATerminalAlone) {
  REQUIRE_TOOL("script");
  const Tunnel work = copy_of("depth-bound");
  const std::string on_terminal = R"(TERM=xterm script -qc '"$ASSAY" tunnel static' /dev/null)";
  EXPECT_THAT(work.shell(on_terminal).out, HasSubstr("\x1b[31mTurbulent"));
  EXPECT_THAT(work.shell("NO_COLOR=1 " + on_terminal).out, Not(HasSubstr("\x1b[")));
  EXPECT_THAT(work.run({"tunnel", "static"}).out, Not(HasSubstr("\x1b[")));
}

TEST(TunnelInAudit, RunsOnSourceAndOnEachGraph) {
  const Tunnel work({{"a.py", "import b\n"}, {"b.py", "import a\n"}});
  work.write_graph({{"x", "y"}, {"y", "x"}}, "system/wt-graph.json");
  const Reply reply = work.run({"audit", "--json"});
  EXPECT_EQ(reply.status, 0) << reply.err;
  EXPECT_THAT(rules_of(reply), ElementsAre("cycle", "cycle"));
  const Json& job = reply.json.at("jobs").at(0);
  EXPECT_EQ(job.at("job"), "tunnel");
  EXPECT_EQ(job.at("other_graphs").at(0).at("graph").at("path"), "system/wt-graph.json");
  EXPECT_FALSE(fs::exists(work.path() / ".wt"));
  EXPECT_EQ(Tunnel({{"alone.py", "x = 1\n"}}).run({"audit"}).status, 2);
}

TEST(TunnelFiles, AnExportSparesTraces) {
  const Tunnel work({{"a.py", ""}, {"t/x.JSON", "{}"}, {"spans", "{}"}});
  for (const char* file : {"t/x.JSON", "./spans"}) {
    expect_refusal(work.json({"dynamic", "spans", "--html", file}), "will not overwrite");
  }
}

}  // namespace
}  // namespace assay::test
