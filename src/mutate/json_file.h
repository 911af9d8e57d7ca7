#pragma once

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"

namespace assay::mutate {

using Json = nlohmann::json;

/// Hands the file's value to `use`. A syntax error or a missing field is an error that names it.
template <typename Use>
void read_json(const fs::path& file, const Use& use) {
  constexpr int deepest = 64;
  const auto limit = [&](int depth, Json::parse_event_t, const Json&) {
    if (depth > deepest) {
      throw Error("{} nests past the limit of {} levels", file.string(), deepest);
    }
    return true;
  };
  try {
    use(Json::parse(read_file(file), limit));
  } catch (const Json::exception& fault) {
    const std::string_view what = fault.what();
    throw Error("{} is not a mutation report: {}", file.string(), what.substr(what.find("] ") + 2));
  }
}

inline std::string as_text(const Json& value, int indent = 2) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace assay::mutate
