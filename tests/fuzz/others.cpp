// Scripts, traces, saved results and the small formats.
#include <bit>
#include <sstream>

#include "audit/baseline.h"
#include "base/diff.h"
#include "base/ignore_rules.h"
#include "base/text.h"
#include "lang/p/search/schedule.h"
#include "lang/source/c/directives.h"
#include "lang/source/c/macros.h"
#include "lang/source/project.h"
#include "mutate/acceptance.h"
#include "mutate/saved.h"
#include "port/repair/answer.h"
#include "port/script/lint.h"
#include "port/script/suite.h"
#include "port/show.h"
#include "report/formats/formats.h"
#include "report/overview.h"
#include "server/page.h"
#include "targets.h"
#include "tunnel/graph/graph_file.h"
#include "tunnel/output/report.h"
#include "tunnel/output/saved.h"
#include "tunnel/structure/baseline.h"
#include "tunnel/traces/traces.h"
#include "verify/agda/libraries.h"
#include "verify/coq/project.h"
#include "verify/languages.h"
#include "verify/rows/scan.h"

namespace assay::fuzz {
namespace {

void show(const report::Report& report, const fs::path& root) {
  std::ostringstream out;
  report::Terminal terminal(out, false, {root});
  print(report, terminal);
  report.illustrate({root});
}

}  // namespace

/// A language model's changes to a port.
void take_answer(const std::string& text) {
  const port::Focus focus{"/port/src/main.rs", 2};
  port::apply_answer(text, {{focus.file, "const A: u8 = 1;\nfn main() {\n    run();\n}\n"}}, focus);
}

void take_c(const std::string& text) {
  source::Macros macros;
  for (const auto& [word, rest, at] : source::scan_directives(text)) {
    if (word == "define") {
      macros.define(rest);
    } else if (word == "include") {
      macros.expanded(rest);
    } else {
      macros.holds(rest, [](std::string_view name) { return name.size() % 2 == 0; });
    }
  }
}

void take_graph(const std::string& text) {
  graph_text(tunnel::read_graph(as_file("input", text)), "/");
}

/// The formats that are read a line at a time, and the scanner of the provers in provers.toml.
void take_lines(const std::string& text) {
  IgnoreRules rules;
  rules.add(text, "/tree", "input");
  rules.ignored_by("/tree/src/a/a.c", text.size() % 2 == 0);
  first_changed_line(text);
  server::read_form(text);

  const Source source("input", text);
  mutate::Mutant mutant{.span = {&source, static_cast<std::uint32_t>(text.size())},
                        .operator_name = "swap"};
  std::vector<report::Finding> findings;
  mutate::apply_acceptances({&mutant, 1}, std::array{std::string_view("swap")}, findings);

  const auto languages = verify::languages();
  if (const auto* const row = languages[text.size() % languages.size()].row) {
    scan(text, row->syntax);
  }
  const fs::path file = as_file("input.agda-lib", text);
  may_refuse([&] { p::read_schedule(file); });
  may_refuse([&] { verify::coq::read_project(file); });
  verify::agda::Libraries({&file, 1}, file.parent_path(), "2.6");
}

/// The files that say where imports lead.
void take_manifests(const std::string& text) {
  static const source::Project unlinked = [] {
    const std::array sources{as_file("a.c", "#include <b.h>\n#if A\n#include B\n#endif\n"),
                             as_file("a.go", "package a\nimport \"example/a/b\"\n"),
                             as_file("a.ts", "import 'a/b'; import '#b'; import '@/a';\n"),
                             as_file("main.rs", "use a::b;\n")};
    Workers workers(1);
    return source::read_project(sources[0].parent_path(), sources, workers);
  }();
  for (const char* name :
       {"compile_commands.json", "go.mod", "tsconfig.json", "package.json", "Cargo.toml"}) {
    as_file(name, text);
  }
  source::Project project = unlinked;
  link_project(project, {});
}

/// wt's samples, and OpenTelemetry's spans.
void take_samples(const std::string& text) {
  const fs::path file = as_file("input", text);
  const tunnel::Options options;
  const tunnel::Reading reading{options.ranges, options.spans,
                                [](std::string_view) { return true; }};
  tunnel::Traces traces;
  may_refuse([&] { read_spans({&file, 1}, reading, traces); });
  tunnel::Track track = reading.start_track("input", traces);
  read_lines(file, track);
}

/// Results and baselines.
void take_saved(const std::string& text) {
  const fs::path file = as_file("input", text);
  const fs::path root = file.parent_path();
  may_refuse([&] { audit::Baseline(text, "input"); });
  may_refuse([&] { tunnel::compare_with_baseline(file, {}, {}); });
  may_refuse([&] { show(*view_report(tunnel::read_saved_result(file).result), root); });
  may_refuse([&] {
    const mutate::Saved saved = mutate::read_saved_report(file);
    std::ostringstream out;
    report::Terminal terminal(out, false, {root});
    print_summary_view(saved, terminal);
    print_mutants_view(saved, true, true, terminal);
  });
  const report::Document document = report::parse_document(text, "input");
  report::as_sarif(document, root, "1");
  report::as_junit(document, report::FailOn::Error);
  report::as_markdown(document);
  report::as_page(document, root, "");
  show(*report::make_overview(document, root, "", text.size() % 2 == 0), root);
}

/// bash cuts a script into statements. Here each line is one.
void take_script(const std::string& text) {
  port::lint({"input", text});
  port::Suite suite;
  std::string comments;
  for (const std::string_view line : split_lines(text)) {
    if (trim(line).empty() || trim(line).starts_with('#')) {
      comments += fmt::format("{}\n", line);
    } else {
      suite.statements.push_back(
          {fmt::format("{}{}\n", comments, line), comments.size(), 1, contains(line, "./")});
      comments.clear();
    }
  }
  if (!suite.statements.empty()) {
    group_statements(suite);
    for (const port::Test& test : suite.tests) {
      title_of(suite, test);
    }
  }
}

/// The first line is the catalogue of plan 1, and the rest is a trace's chunks.
void take_trace(const std::string& text) {
  using namespace trace::format;
  const std::size_t line_end = std::min(text.find('\n'), text.size());
  const std::string chunks = text.substr(std::min(line_end + 1, text.size()));
  const auto head = std::bit_cast<std::array<char, sizeof(FileHead)>>(
      FileHead{trace_magic, version, 0, sizeof(FileHead) + chunks.size()});
  as_file(trace::catalogue_file("", 1).native(), text.substr(0, line_end));
  const fs::path file = as_file("input", std::string(head.begin(), head.end()) + chunks);
  const trace::Trace trace(file);
  std::ostringstream out;
  port::print_tree(trace, {}, out);
  port::write_perfetto({&file, 1}, {}, out);
  for (const trace::Run& run : trace.runs()) {
    trace.output(run);
  }
  const tunnel::Options options;
  tunnel::Traces traces;
  read_calls({&file, 1}, {options.ranges, options.spans, [](std::string_view) { return true; }},
             traces);
}

}  // namespace assay::fuzz
