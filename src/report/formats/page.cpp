// The page has no script. A closed <details> costs a browser no layout, so long lists are folded
// into them, and the filter is a row of radio buttons that the style sheet reads.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "report/appraisal.h"
#include "report/formats/cases.h"
#include "report/formats/formats.h"
#include "report/html.h"

namespace assay::report {
namespace {

constexpr std::size_t most_in_a_fold = 200;
constexpr std::size_t most_unfolded = 60;
constexpr int lines_of_context = 3;
constexpr std::size_t longest_line = 240;

constexpr std::string_view style =
    R"(body { max-width: 76em; margin: 0 auto; padding: 0 1em 3em; line-height: 1.4 }
:root { --error: #c01c28; --warning: #8a5a00; --good: #1a7f37; --faint: #595f66 }
@media (prefers-color-scheme: dark) { :root { --error: #ff8078; --warning: #e3b341; --good: #56d364; --faint: #a0a8b0 } }
.error, .fail { color: var(--error) } .warning, .not-run { color: var(--warning) } .good, .pass { color: var(--good) }
.note, small, .line > i { color: var(--faint) } nav a, label { margin-right: 1em }
table { border-collapse: collapse } th { text-align: left; padding-right: 1em }
.rows { width: 100% } .rows td { border-top: 1px solid #8884; overflow-wrap: break-word }
summary { cursor: pointer; padding: .25em 0 } details details { margin-left: 1em }
:focus-visible { outline: 2px solid Highlight; outline-offset: 2px } fieldset { border: 0; padding: 0 0 .5em }
code, .line, pre { font: 13px ui-monospace, monospace } .line, pre { white-space: pre-wrap; overflow-wrap: anywhere; margin: 0 }
.line { background: #8881; tab-size: 4 } .line > i { display: inline-block; width: 6ch; margin-right: 2ch; text-align: right; font-style: normal; user-select: none }
.evidence { margin-left: 2ch } .marked { background: #8883 } hr { border: 0; border-top: 1px dashed #8888; margin: .5em 0 }
.finding { margin: .3em 0 .5em 7ch; padding-left: .7em; border-left: 3px solid } .finding > * { color: CanvasText }
.finding > strong { color: inherit } .finding small { color: var(--faint) }
body:has(#errors:checked) :is([data-level=warning], [data-level=note]), body:has(#warnings:checked) [data-level=note] { display: none }
)";

using Findings = std::vector<const Document*>;

std::string html_in(const Document& object, const char* name) {
  return escaped_lines(text_in(object, name));
}

std::string_view class_of(std::optional<Level> level) { return level ? name_of(*level) : "good"; }

std::string summary_of(const Document& document) {
  std::string rows;
  for (const Appraisal& one : appraise(document)) {
    rows += fmt::format("<tr><td>{}<td><code>{}</code><td>{}<td class={}>{}<td><small>{}</small>\n",
                        escaped(one.job), escaped(one.path), escaped(one.claims),
                        one.level == Level::Note ? "good" : name_of(one.level), escaped(one.worth),
                        escaped(shorten(one.next_step, longest_line)));
  }
  return "<h2 id=summary>Evidence</h2>\n<table class=rows><tr><th>Job<th>Where<th>Claims<th>Worth"
         "<th>Next step\n" +
         rows + "</table>\n";
}

std::string finding_of(const Document& finding) {
  std::string html = fmt::format(
      "<div class=\"finding {0}\" data-level={0}><strong>{0}</strong> <small>{1}, line "
      "{2}</small><pre>{3}</pre>",
      name_of(level_of(finding)), html_in(finding, "rule"), html_in(finding, "line"),
      html_in(finding, "message"));
  for (const Document& evidence : list_in(finding, "evidence")) {
    html += fmt::format("<pre class=evidence>{} <small>{}</small></pre>", html_in(evidence, "text"),
                        escaped(place_text(evidence)));
  }
  const std::string step = html_in(finding, "next_step");
  return html + (step.empty() ? "" : "<small>Next: " + step + "</small>") + "</div>\n";
}

/// A finding's place may have been chosen by the audited file, and the page may be published.
/// Secrets lie outside the tree, and in hidden files such as .env and .git/config.
std::optional<Source> quotable(const std::string& file, const fs::path& root) {
  std::error_code fault;
  const fs::path real = fs::canonical(root / file, fault);
  if (fault || !is_within(real, root) ||
      contains(real.native().substr(root.native().size()), "/.") ||
      !fs::is_regular_file(real, fault)) {
    return std::nullopt;
  }
  try {
    return Source(real);
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

/// The findings, which are in the order of their lines, each beneath its line.
std::string annotated(std::span<const Document* const> findings,
                      const std::optional<Source>& source) {
  const auto line_of = [](const Document* finding) { return number_in(*finding, "line", 1); };
  const int last =
      source && !source->text().empty() ? source->place(source->text().size() - 1).line : 0;
  std::string html;
  int shown = 0;
  const auto show_lines = [&](int from, int to, int marked) {
    html += shown > 0 && from > shown + 1 ? "<hr>" : "";
    for (int line = std::max(from, shown + 1); source && line <= std::min(to, last); ++line) {
      html +=
          fmt::format("<div class=\"line{}\"><i>{}</i>{}</div>", line == marked ? " marked" : "",
                      line, escaped_lines(shorten(source->line(line), longest_line)));
      shown = line;
    }
  };
  for (std::size_t at = 0; at < findings.size(); ++at) {
    const int line = std::clamp(line_of(findings[at]), 1, last + 1);
    show_lines(line - lines_of_context, line, line);
    html += finding_of(*findings[at]);
    const int next = at + 1 < findings.size() ? std::max(line_of(findings[at + 1]), 1) : last + 1;
    show_lines(line, std::min(line + lines_of_context, next - 1), 0);
  }
  return html;
}

std::string findings_of(const Document& document, const fs::path& root) {
  std::vector<std::string> files;
  std::map<std::string, Findings> by_file;
  for (const Document* finding : ranked_findings(document)) {
    const auto [entry, is_new] = by_file.try_emplace(text_in(*finding, "file"));
    entry->second.push_back(finding);
    if (is_new) {
      files.push_back(entry->first);
    }
  }
  std::string html = R"(<h2 id=findings>Findings</h2>
<fieldset aria-label="Show"><label><input type=radio name=least id=all checked> All</label>
<label><input type=radio name=least id=warnings> Errors and warnings</label>
<label><input type=radio name=least id=errors> Errors</label></fieldset>
)";
  std::size_t seen = 0;
  for (const std::string& file : files) {
    Findings& findings = by_file.at(file);
    std::ranges::stable_sort(findings, {},
                             [](const Document* one) { return number_in(*one, "line", 1); });
    const std::optional<Source> source = quotable(file, root);
    for (std::size_t from = 0; from < findings.size(); from += most_in_a_fold) {
      const auto part =
          std::span(findings).subspan(from, std::min(most_in_a_fold, findings.size() - from));
      const Level worst =
          level_of(*std::ranges::max(part, {}, [](const Document* one) { return level_of(*one); }));
      seen += part.size();
      html += fmt::format(
          "<details data-level={0}{1}><summary><code>{2}</code> <span class={0}>{3}</span>{4}"
          "</summary>\n{5}</details>\n",
          name_of(worst), seen <= most_unfolded && worst != Level::Note ? " open" : "",
          escaped(file.empty() ? "." : file), count_of(part.size(), "finding"),
          part.size() < findings.size() ? " from line " + html_in(*part.front(), "line") : "",
          annotated(part, source));
    }
  }
  return files.empty() ? "" : html;
}

std::string table_of(const Document& job) {
  const std::vector<Case> cases = cases_of(job);
  std::string html;
  for (auto first = cases.begin(); first != cases.end();) {
    std::string rows;
    std::map<std::string_view, std::size_t> counts;
    std::optional<Level> worst;
    auto at = first;
    for (; at != cases.end() && at->group == first->group &&
           std::cmp_less(at - first, most_in_a_fold);
         ++at) {
      rows += fmt::format(
          "<tr><td class={}>{}<td><code>{}</code><td><pre>{}</pre><td><small>{}</small>\n",
          class_of(at->level), escaped(at->outcome), escaped(at->name), escaped_lines(at->detail),
          escaped(place_text(*at->place)));
      ++counts[at->outcome];
      worst = std::max(worst, at->level == Level::Note ? std::nullopt : at->level);
    }
    std::string tally;
    for (const auto& [outcome, count] : counts) {
      tally += fmt::format("{}{} {}", tally.empty() ? "" : ", ", count, escaped(outcome));
    }
    html += fmt::format(
        "<details><summary><code>{}</code> <span class={}>{}</span></summary>"
        "<table class=rows>{}</table></details>\n",
        escaped(first->group), class_of(worst), tally, rows);
    first = at;
  }
  return html;
}

std::string passed_over_in(const Document& document) {
  std::string rows;
  for (const Document& one : list_in(document, "passed_over")) {
    rows += fmt::format("<tr><td><code>{}</code><td>{}\n", html_in(one, "path"),
                        html_in(one, "reason"));
  }
  return rows.empty() ? rows
                      : "<details><summary>Passed over</summary><table class=rows>" + rows +
                            "</table></details>\n";
}

}  // namespace

std::string as_page(const Document& document, const fs::path& root, std::string_view illustration) {
  const std::string findings = findings_of(document, root);
  std::string links = "<a href=#summary>Evidence</a>";
  links += findings.empty() ? "" : "<a href=#findings>Findings</a>";
  links += illustration.empty() ? "" : "<a href=#diagrams>Diagrams</a>";
  std::string tables;
  for (const Document* job : jobs_in(document)) {
    if (const std::string table = table_of(*job); !table.empty()) {
      const std::string title =
          html_in(*job, "job") +
          (job->contains("against") ? " against " + html_in(*job, "against") : "");
      links += fmt::format("<a href=#job{}>{}</a>", tables.size(), title);
      tables += fmt::format("<h2 id=job{}>{}</h2>\n{}", tables.size(), title, table);
    }
  }
  return fmt::format(
      "{}<p>{}</p>\n<nav>{}</nav>\n<main>\n{}{}{}<section id=diagrams>{}</section>\n{}</main>\n"
      "</html>\n",
      start_page("assay " + html_in(document, "job"), style), count_findings(document), links,
      summary_of(document), passed_over_in(document), findings, illustration, tables);
}

}  // namespace assay::report
