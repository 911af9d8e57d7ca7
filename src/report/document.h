// A job's result as its JSON document. Every format but the terminal's is written from this, so a
// saved result can be shown in any of them.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "report/report.h"

namespace assay::report {

using Document = nlohmann::ordered_json;

Document document_of(const Report& report, const PathStyle& paths);
/// Throws if the text is not a document that this version can read. `name` is for that message.
Document parse_document(std::string_view text, std::string_view name);

/// An audit's jobs, or else the document itself.
std::vector<const Document*> jobs_in(const Document& document);
/// Empty if the object has no such list.
const Document& list_in(const Document& object, const char* name);
/// Empty for null. Any other value that is not a string is written out.
std::string text_of(const Document& value);
/// Empty if there is no such field.
std::string text_in(const Document& object, const char* name);
/// `otherwise` unless the field is a whole number that fits.
int number_in(const Document& object, const char* name, int otherwise);
std::size_t count_where(const Document& list, const char* name, std::string_view value);
/// `file:line`, as far as they are known.
std::string place_text(const Document& object);

Level level_of(const Document& finding);
/// With absolute places.
std::vector<Finding> findings_in(const Document& document, const fs::path& root);
/// The worst first, and otherwise in their order.
std::vector<const Document*> ranked_findings(const Document& document);
/// "2 errors, 1 warning", with notes if there are any.
std::string count_findings(const Document& document);

/// All its fields but `schema`, `job` and `findings`.
void write_own_fields(const Document& document, JsonWriter& json);

}  // namespace assay::report
