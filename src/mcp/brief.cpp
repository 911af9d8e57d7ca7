#include "mcp/brief.h"

#include <fmt/format.h>

#include <ranges>

#include "base/budget.h"
#include "base/text.h"
#include "report/appraisal.h"

namespace assay::mcp {
namespace {

using report::Document;
using report::list_in;
using report::text_in;

constexpr std::size_t longest_text = 600;
constexpr std::size_t most_evidence = 12;
constexpr std::size_t most_rows = 25;

/// Those of the fields that the object has.
Document pick(const Document& object, std::initializer_list<const char*> names) {
  Document picked = Document::object();
  for (const char* name : names) {
    if (const auto value = object.find(name); !text_in(object, name).empty()) {
      picked[name] =
          value->is_string() ? Document(shorten(text_in(object, name), longest_text)) : *value;
    }
  }
  return picked;
}

void pick_list(const Document& document, const char* list, std::size_t most,
               std::initializer_list<const char*> names, Document& brief) {
  for (const Document& item : list_in(document, list) | std::views::take(most)) {
    brief[list].push_back(pick(item, names));
  }
}

Document finding_of(const Document& finding) {
  Document brief = pick(finding, {"level", "rule", "file", "line", "message", "next_step"});
  const Document& evidence = list_in(finding, "evidence");
  // A trace ends in what matters.
  for (std::size_t at = evidence.size() - std::min(evidence.size(), most_evidence);
       at < evidence.size(); ++at) {
    brief["evidence"].push_back(trim(shorten(text_in(evidence[at], "text"), longest_text) + "  " +
                                     report::place_text(evidence[at])));
  }
  return brief;
}

}  // namespace

Document brief_of(const Document& document, bool has_passed, std::size_t most) {
  // The status can be 0 with work cut short, or by the user's `fail_on`.
  const Document& all = list_in(document, "findings");
  const bool is_clear = report::count_where(all, "level", name_of(report::Level::Error)) == 0 &&
                        report::count_where(all, "rule", budget_rule) == 0;
  Document brief{{"passed", has_passed && is_clear}, {"summary", report::count_findings(document)}};
  brief.update(pick(document, {"job", "verdict", "trust", "score", "regime", "sandbox"}));
  const std::vector<report::Appraisal> pieces = report::appraise(document);
  for (const report::Appraisal& one : pieces | std::views::take(most_rows)) {
    brief["evidence"].push_back(
        {{"job", one.job}, {"path", one.path}, {"claims", one.claims}, {"worth", one.worth}});
  }
  const std::vector<const Document*> findings = report::ranked_findings(document);
  brief["findings"] = Document::array();
  for (const Document* finding : findings) {
    if (brief.at("findings").size() < most || report::must_be_said(text_in(*finding, "rule"))) {
      brief["findings"].push_back(finding_of(*finding));
    }
  }
  brief["findings_left_out"] = findings.size() - brief.at("findings").size();
  pick_list(document, "candidates", most, {"name", "verdict", "formula", "reason", "rank", "kills"},
            brief);
  pick_list(document, "suspects", most, {"function", "file", "line", "evidence"}, brief);
  pick_list(document, "tools", SIZE_MAX, {"name", "version"}, brief);
  const std::string text = brief.dump();
  return {{"content", Document::array({{{"type", "text"}, {"text", text}}})},
          {"structuredContent", std::move(brief)},
          {"isError", false}};
}

}  // namespace assay::mcp
