#pragma once

#include <nlohmann/json.hpp>

#include "lang/source/link/index.h"

namespace assay::source {

using Json = nlohmann::ordered_json;

/// With the comments and trailing commas that tsconfig.json allows. Null if the file is absent, or
/// faulty, which the index then notes.
Json read_manifest(Index& index, const std::string& path);

// These give null, and empty text, for what is missing or of another type.
const Json& member_of(const Json& object, const char* name);
std::string text_of(const Json& value);

}  // namespace assay::source
