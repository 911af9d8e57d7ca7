#include "report/json_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/terminal.h"

namespace assay::report {

void JsonWriter::value(std::string_view text) {
  const auto quoted = [&](bool as_ascii) {
    return nlohmann::json(text).dump(-1, ' ', as_ascii, nlohmann::json::error_handler_t::replace);
  };
  // JSON allows controls beyond ASCII, which a terminal would act on.
  const std::string plain = quoted(false);
  const bool is_safe = std::ranges::all_of(plain, [](unsigned char c) { return c < 0x7F; }) ||
                       printable(plain) == plain;
  token(is_safe ? plain : quoted(true));
}

void JsonWriter::value(double number) { token(fmt::format("{:.3f}", number)); }

void JsonWriter::value(std::optional<double> number) {
  token(number ? nlohmann::json(*number).dump() : "null");
}

void JsonWriter::place_fields(const Place& place) {
  path_field("file", place.file);
  field("line", std::max(place.line, 1));
  field("column", std::max(place.column, 1));
}

void JsonWriter::key(std::string_view name) {
  token(fmt::format("\"{}\":", name));
  needs_comma_ = false;
}

void JsonWriter::token(std::string_view text) {
  out_ << (needs_comma_ ? "," : "") << text;
  needs_comma_ = true;
}

void JsonWriter::open(char bracket) {
  token({&bracket, 1});
  needs_comma_ = false;
}

void JsonWriter::close(char bracket) {
  out_ << bracket;
  needs_comma_ = true;
}

}  // namespace assay::report
