#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <charconv>
#include <numeric>
#include <utility>

namespace assay {

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) {
    return {};
  }
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  });
  return lower;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    std::string_view line = text.substr(0, end);
    if (line.ends_with('\r')) {
      line.remove_suffix(1);
    }
    lines.push_back(line);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  std::size_t start = text.find_first_not_of(separators);
  while (start != std::string_view::npos) {
    const std::size_t end = text.find_first_of(separators, start);
    pieces.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::optional<long long> parse_integer(std::string_view text) {
  long long value = 0;
  const auto [stop, fault] = std::from_chars(text.begin(), text.end(), value);
  return fault == std::errc{} && stop == text.end() ? std::optional(value) : std::nullopt;
}

std::string shorten(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) {
    return std::string(text);
  }
  while (bytes > 0 && !starts_character(text[bytes])) {
    --bytes;
  }
  return fmt::format("{}...", text.substr(0, bytes));
}

std::string_view nearest_name(std::string_view wrong, std::span<const std::string_view> names) {
  constexpr std::size_t longest_compared = 64;
  const std::string typed = lower_case(wrong.substr(0, longest_compared));
  std::pair<std::size_t, std::string_view> best{(typed.size() + 1) / 3 + 1, {}};
  for (const std::string_view name : names) {
    // One row of the edit distances between the starts of the two.
    std::vector<std::size_t> row(typed.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : lower_case(name.substr(0, longest_compared))) {
      std::size_t diagonal = row[0]++;
      for (std::size_t at = 1; at < row.size(); ++at) {
        const std::size_t replaced = diagonal + (letter == typed[at - 1] ? 0 : 1);
        diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
      }
    }
    best = std::min(best, {row.back(), name});
  }
  return best.second;
}

std::string shell_quoted(std::string_view text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || contains("/._-,=:", {&c, 1});
  };
  return !text.empty() && std::ranges::all_of(text, is_plain)
             ? std::string(text)
             : "'" + boost::replace_all_copy(std::string(text), "'", R"('\'')") + "'";
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace assay
