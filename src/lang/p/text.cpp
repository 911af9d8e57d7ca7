#include "lang/p/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/text.h"

namespace assay::p {

constexpr double least_with_exponent = 1e17;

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

double float_literal(std::string_view written) {
  const double number =
      std::strtod(fmt::format("{}", fmt::join(split(written), "")).c_str(), nullptr);
  // PChecker writes a whole number as a C# integer, which becomes a single-precision float.

  return number < least_with_exponent && number == std::floor(number) ? static_cast<float>(number)
                                                                      : number;
}

std::string text_of(double number) {
  if (!std::isfinite(number)) {
    return std::isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity";
  }
  std::string text = std::abs(number) < least_with_exponent && number == std::floor(number)
                         ? fmt::format("{:.0f}", number)
                         : fmt::format("{}", number);
  std::ranges::replace(text, 'e', 'E');
  return text;
}

}  // namespace assay::p
