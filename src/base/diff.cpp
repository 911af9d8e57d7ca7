#include "base/diff.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "base/text.h"

namespace assay {
namespace {

using Lines = std::vector<std::string_view>;

Lines lines_with_ends(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

template <typename Items>
Shared shared_items(const Items& left, const Items& right) {
  const std::size_t head = std::ranges::mismatch(left, right).in1 - left.begin();
  const auto last =
      std::mismatch(left.rbegin(), left.rend() - head, right.rbegin(), right.rend() - head).first;
  return {head, static_cast<std::size_t>(last - left.rbegin())};
}

void add_lines(std::string& out, char mark, std::span<const std::string_view> lines) {
  for (const std::string_view line : lines) {
    // Unified diffs may leave the mark off an empty line of context.
    out += mark == ' ' && line == "\n" ? "" : std::string(1, mark);
    out += line;
    out += line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n";
  }
}

std::string range_of(std::size_t first, std::size_t count) {
  return count == 1 ? std::to_string(first) : fmt::format("{},{}", first, count);
}

}  // namespace

Shared shared_ends(std::string_view left, std::string_view right) {
  return shared_items(left, right);
}

std::string hunk_of(Span span, std::string_view replacement, int context) {
  const std::string_view text = span.source->text();
  std::size_t begin = span.begin;
  std::size_t end = span.end;
  for (int passed = 0; begin > 0 && (text[begin - 1] != '\n' || ++passed <= context);) {
    --begin;
  }
  for (int passed = 0; passed <= context && end < text.size(); ++passed) {
    end = std::min(text.find('\n', end), text.size() - 1) + 1;
  }
  const std::string_view original = text.substr(begin, end - begin);
  const std::string changed =
      std::string(original).replace(span.begin - begin, span.end - span.begin, replacement);
  const Lines before = lines_with_ends(original);
  const Lines after = lines_with_ends(changed);
  const auto [head, tail] = shared_items(before, after);
  const std::size_t lead = std::min<std::size_t>(head, context);
  const std::size_t trail = std::min<std::size_t>(tail, context);
  const auto removed = std::span(before).subspan(head, before.size() - head - tail);
  const auto added = std::span(after).subspan(head, after.size() - head - tail);

  const std::size_t first = span.source->place(begin).line + head - lead;
  std::string hunk = fmt::format("@@ -{} +{} @@\n", range_of(first, lead + removed.size() + trail),
                                 range_of(first, lead + added.size() + trail));
  add_lines(hunk, ' ', std::span(before).subspan(head - lead, lead));
  add_lines(hunk, '-', removed);
  add_lines(hunk, '+', added);
  add_lines(hunk, ' ', std::span(before).last(tail).first(trail));
  return hunk;
}

int first_changed_line(std::string_view diff) {
  const std::size_t start = diff.find("@@ -");
  if (start == std::string_view::npos) {
    return 0;
  }
  const Lines lines = split_lines(diff.substr(start));
  const Lines header = split(lines.front(), " ,-@");
  const auto changed = std::find_if(lines.begin() + 1, lines.end(), [](std::string_view line) {
    return line.starts_with('-') || line.starts_with('+');
  });
  const long long first = header.empty() ? 0 : parse_integer(header[0]).value_or(0);
  return first < 1 || first > INT32_MAX / 2
             ? 0
             : static_cast<int>(first + (changed - lines.begin()) - 1);
}

}  // namespace assay
