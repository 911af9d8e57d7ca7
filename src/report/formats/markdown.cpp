#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <ranges>

#include "base/text.h"
#include "report/appraisal.h"
#include "report/formats/formats.h"

namespace assay::report {
namespace {

// With these, the whole stays within the 65,536 characters that GitHub allows a comment.
constexpr std::size_t most_rows = 25;
constexpr std::size_t longest_cell = 200;
constexpr std::size_t most_bytes = 55'000;

/// Only in a code span is text safe from links, mentions and HTML alike.
std::string cell(std::string_view text) {
  const std::string line = shorten(printable(text.substr(0, text.find('\n'))), longest_cell);
  std::string fence = "`";
  while (contains(line, fence)) {
    fence += '`';
  }
  const std::string_view gap = fence.size() > 1 || line.ends_with('\\') ? " " : "";
  // Renderers differ on whether a bar after a backslash ends the cell.
  const std::string safe =
      boost::replace_all_copy(boost::replace_all_copy(line, "\\|", "\\ |"), "|", "\\|");
  return trim(line).empty() ? "" : fmt::format("{0}{1}{2}{1}{0}", fence, gap, safe);
}

std::string_view mark_of(Level level) {
  return level == Level::Error ? "**error**" : level == Level::Warning ? "warning" : "ok";
}

template <typename Items, typename Row>
void add_table(std::string& text, std::string_view head, const Items& items, const Row& row_of) {
  std::size_t shown = 0;
  for (; shown < std::min(items.size(), most_rows) && text.size() < most_bytes; ++shown) {
    text += fmt::format("{}{}\n", shown == 0 ? head : "", row_of(items[shown]));
  }
  text += shown < items.size() ? fmt::format("\nAnd {} more.\n", items.size() - shown) : "";
}

}  // namespace

std::string as_markdown(const Document& document) {
  std::string text =
      fmt::format("{}\n## {}: {}\n", markdown_mark, cell("assay " + text_in(document, "job")),
                  count_findings(document));
  add_table(
      text, "\n| | Job | Evidence | Claims | Worth | Next step |\n|---|---|---|---|---|---|\n",
      appraise(document), [](const Appraisal& one) {
        return fmt::format("| {} | {} | {} | {} | {} | {} |", mark_of(one.level), cell(one.job),
                           cell(one.path), cell(one.claims), cell(one.worth), cell(one.next_step));
      });
  std::vector<const Document*> findings = ranked_findings(document);
  const auto rest = std::ranges::stable_partition(
      findings, [](const Document* one) { return must_be_said(text_in(*one, "rule")); });
  findings.erase(std::ranges::find(rest, Level::Note, [](auto* one) { return level_of(*one); }),
                 findings.end());
  add_table(text, "\n| | Place | Finding |\n|---|---|---|\n", findings, [](const Document* one) {
    const Level level = level_of(*one);
    return fmt::format("| {} | {} | {} |", level == Level::Note ? name_of(level) : mark_of(level),
                       cell(place_text(*one)), cell(text_in(*one, "message")));
  });
  return text;
}

}  // namespace assay::report
