#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// False for the later bytes of a UTF-8 sequence.
inline bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

std::string_view trim(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);
std::string lower_case(std::string_view text);
/// Lines without their LF or CRLF.
std::vector<std::string_view> split_lines(std::string_view text);
/// The non-empty pieces between separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = " \t\r\n");
/// The whole text as a decimal number.
std::optional<long long> parse_integer(std::string_view text);
/// Cuts at a character boundary, and marks the cut.
std::string shorten(std::string_view text, std::size_t bytes);
/// The name of which `wrong` is likeliest a misspelling; empty if none is near.
std::string_view nearest_name(std::string_view wrong, std::span<const std::string_view> names);
/// As one word of a shell command, quoted only if it needs to be.
std::string shell_quoted(std::string_view text);

/// "1 file", "2 files".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace assay
