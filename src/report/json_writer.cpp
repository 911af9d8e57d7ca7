#include "report/json_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "report/terminal.h"

namespace assay::report {

void JsonWriter::value(std::string_view text) {
  if (std::ranges::all_of(text,
                          [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
    open('"');
    token(text);
    close('"');
    return;
  }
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
  if (!number || !std::isfinite(*number)) {
    token("null");
    return;
  }
  std::array<char, 32> digits{};
  const std::string_view text(digits.data(),
                              std::to_chars(digits.begin(), digits.end(), *number).ptr);
  token(text);
  if (text.find_first_of(".e") == std::string_view::npos) {
    out_ << ".0";
  }
}

void JsonWriter::place_fields(const Place& place) {
  if (!last_file_.second || last_file_.first != place.file) {
    last_file_ = {place.file, paths_.show(place.file)};
  }
  field("file", last_file_.second.value_or(""));
  field("line", std::max(place.line, 1));
  field("column", std::max(place.column, 1));
}

void JsonWriter::key(std::string_view name) {
  value(name);
  close(':');
  needs_comma_ = false;
}

void JsonWriter::token(std::string_view text) {
  if (needs_comma_) {
    out_.put(',');
  }
  out_.write(text.data(), static_cast<std::streamsize>(text.size()));
  needs_comma_ = true;
}

void JsonWriter::open(char bracket) {
  token({&bracket, 1});
  needs_comma_ = false;
}

void JsonWriter::close(char bracket) {
  out_.put(bracket);
  needs_comma_ = true;
}

}  // namespace assay::report
