#include "report/json_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace assay::report {

void JsonWriter::value(std::string_view text) {
  token(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void JsonWriter::value(double number) { token(fmt::format("{:.3f}", number)); }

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
