#include "lang/p/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace assay::p {

std::string unescaped(std::string_view literal) {
  std::string text;
  for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
    const bool is_escape = literal[at] == '\\';
    at += is_escape ? 1 : 0;
    const std::size_t control =
        is_escape ? std::string_view("nrt").find(literal[at]) : std::string_view::npos;
    text += control == std::string_view::npos ? literal[at] : "\n\r\t"[control];
  }
  return text;
}

std::optional<std::string> fill_pattern(
    std::string_view pattern, const std::function<void(std::size_t, std::string&)>& append) {
  std::string text;
  for (std::size_t brace = 0; (brace = pattern.find_first_of("{}")) != std::string_view::npos;) {
    text += pattern.substr(0, brace);
    pattern.remove_prefix(brace);
    if (pattern.starts_with("{{") || pattern.starts_with("}}")) {
      text += pattern[0];
      pattern.remove_prefix(2);
      continue;
    }
    const std::size_t end = pattern.find('}');
    const auto number = end == 0 || end == std::string_view::npos
                            ? std::nullopt
                            : parse_integer(pattern.substr(1, end - 1));
    if (!number || *number < 0) {
      return std::nullopt;
    }
    append(*number, text);
    pattern.remove_prefix(end + 1);
  }
  return text += pattern;
}

std::string text_of(double number) {
  if (!std::isfinite(number)) {
    return std::isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity";
  }
  std::string text = fmt::format("{}", number);
  std::ranges::replace(text, 'e', 'E');
  return text;
}

std::strong_ordering collate(std::string_view left, std::string_view right) {
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto rank = [&](char c) {
    constexpr std::string_view order =
        "\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";
    return std::pair(order.find(is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c),
                     is_upper(c) ? c - 'A' + 'a' : static_cast<unsigned char>(c));
  };
  const auto by = [&](const auto& key) {
    return std::lexicographical_compare_three_way(
        left.begin(), left.end(), right.begin(), right.end(),
        [&](char one, char other) { return key(one) <=> key(other); });
  };
  const std::strong_ordering by_letter = by(rank);
  return std::is_eq(by_letter) ? by(is_upper) : by_letter;
}

}  // namespace assay::p
