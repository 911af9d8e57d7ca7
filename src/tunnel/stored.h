// The JSON files that users keep: graphs, baselines and results.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "base/files.h"
#include "report/json_writer.h"

namespace assay::tunnel {

inline constexpr int stored_version = 1;

using Json = nlohmann::json;

/// One document, and a line end.
std::string json_text(const fs::path& root, const std::function<void(report::JsonWriter&)>& write);
/// The `format` and `version` with which a graph or a baseline begins.
void write_format(report::JsonWriter& json, std::string_view format);
bool has_format(const fs::path& file, std::string_view format);
/// Throws on a version that is still to come.
/// Throws for any other value, where `get` would cast a float that does not fit.
long long whole(const Json& value);
void require_known_version(const fs::path& file, long long version);

/// Hands the file's value to `use`. A syntax error or a missing field is an error that names the
/// file, and says that it is not `what`.
void read_stored(const fs::path& file, std::string_view what,
                 const std::function<void(const Json&)>& use);
/// Throws if `text` is not JSON, naming the line and column.
void require_json(const fs::path& file, std::string_view text);
/// A library's message, without its number or the input that it quotes.
std::string cause_of(const std::exception& fault);

/// For a file in the project, which a link must not lead out of.
void write_within(const fs::path& project, const fs::path& file, std::string_view text);

}  // namespace assay::tunnel
