#include "report/document.h"

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "base/text.h"

namespace assay::report {
namespace {

constexpr int deepest = 64;

Place place_in(const Document& object, const fs::path& root) {
  const std::string file = text_in(object, "file");
  const fs::path path = file.empty() ? fs::path() : (root / file).lexically_normal();
  return file.empty() || object.contains("whole_file")
             ? Place{path}
             : Place{path, number_in(object, "line", 0), number_in(object, "column", 0)};
}

void write_value(const Document& value, JsonWriter& json) {
  if (value.is_object()) {
    json.object([&] {
      for (const auto& [name, inner] : value.items()) {
        json.key(name);
        write_value(inner, json);
      }
    });
  } else if (value.is_array()) {
    json.array([&] {
      for (const Document& inner : value) {
        write_value(inner, json);
      }
    });
  } else if (value.is_string()) {
    json.value(value.get_ref<const std::string&>());
  } else {
    json.token(value.dump());
  }
}

bool is_shallow(const nlohmann::json& value, int room) {
  return !value.is_structured() || (room > 0 && std::ranges::all_of(value, [&](const auto& inner) {
                                      return is_shallow(inner, room - 1);
                                    }));
}

}  // namespace

Document document_of(const Report& report, const PathStyle& paths) {
  std::ostringstream out;
  JsonWriter json(out, paths);
  write_json(report, json);
  return Document::parse(out.view());
}

Document parse_document(std::string_view text, std::string_view name) {
  // The ordered kind copies its fields by recursion as it grows, so it must not see them first.
  const auto plain = nlohmann::json::parse(text, nullptr, false);
  if (!plain.is_object() || !plain.contains("job") || !plain.contains("findings")) {
    throw Error("{} is not what `--json` prints{}", name,
                plain.is_discarded() ? ": it is not whole, valid JSON" : "");
  }
  if (plain.value("schema", nlohmann::json()) != schema_version) {
    throw Error("{} has another schema than {}, so a newer assay may have written it", name,
                schema_version);
  }
  if (!is_shallow(plain, deepest)) {
    throw Error("{} nests more than {} deep", name, deepest);
  }
  return Document::parse(text);
}

std::vector<const Document*> jobs_in(const Document& document) {
  if (text_in(document, "job") != "audit") {
    return {&document};
  }
  std::vector<const Document*> jobs;
  for (const Document& job : list_in(document, "jobs")) {
    jobs.push_back(&job);
  }
  return jobs;
}

const Document& list_in(const Document& object, const char* name) {
  static const Document none = Document::array();
  const auto found = object.find(name);
  return found != object.end() && found->is_array() ? *found : none;
}

std::string text_of(const Document& value) {
  if (value.is_null()) {
    return {};
  }
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string text_in(const Document& object, const char* name) {
  const auto found = object.find(name);
  return found == object.end() ? "" : text_of(*found);
}

int number_in(const Document& object, const char* name, int otherwise) {
  const long long number = parse_integer(text_in(object, name)).value_or(-1);
  return number < 0 || number > INT32_MAX / 2 ? otherwise : static_cast<int>(number);
}

std::size_t count_where(const Document& list, const char* name, std::string_view value) {
  return std::ranges::count(list, value, [&](const Document& one) { return text_in(one, name); });
}

std::string place_text(const Document& object) {
  const std::string file = text_in(object, "file");
  return file.empty() || !object.contains("line") || object.contains("whole_file")
             ? file
             : file + ':' + text_in(object, "line");
}

Level level_of(const Document& finding) {
  const std::string name = text_in(finding, "level");
  return name == name_of(Level::Note)      ? Level::Note
         : name == name_of(Level::Warning) ? Level::Warning
                                           : Level::Error;
}

std::vector<Finding> findings_in(const Document& document, const fs::path& root) {
  std::vector<Finding> findings;
  for (const Document& one : list_in(document, "findings")) {
    Finding& finding = findings.emplace_back(Finding{.rule = text_in(one, "rule"),
                                                     .level = level_of(one),
                                                     .message = text_in(one, "message"),
                                                     .place = place_in(one, root),
                                                     .next_step = text_in(one, "next_step")});
    for (const Document& evidence : list_in(one, "evidence")) {
      finding.evidence.push_back({text_in(evidence, "text"), place_in(evidence, root)});
    }
  }
  return findings;
}

std::vector<const Document*> ranked_findings(const Document& document) {
  std::vector<const Document*> ranked;
  for (const Level level : {Level::Error, Level::Warning, Level::Note}) {
    for (const Document& finding : list_in(document, "findings")) {
      if (level_of(finding) == level) {
        ranked.push_back(&finding);
      }
    }
  }
  return ranked;
}

std::string count_findings(const Document& document) {
  const auto count = [&](Level level) {
    return count_of(count_where(list_in(document, "findings"), "level", name_of(level)),
                    name_of(level));
  };
  const std::string notes = count(Level::Note);
  return fmt::format("{}, {}{}", count(Level::Error), count(Level::Warning),
                     notes.starts_with('0') ? "" : ", " + notes);
}

void write_own_fields(const Document& document, JsonWriter& json) {
  for (const auto& [name, value] : document.items()) {
    if (name != "schema" && name != "job" && name != "findings") {
      json.key(name);
      write_value(value, json);
    }
  }
}

}  // namespace assay::report
