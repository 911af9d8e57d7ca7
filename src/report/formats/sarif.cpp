#include <fmt/format.h>
#include <re2/re2.h>

#include <cctype>
#include <map>

#include "report/formats/formats.h"

namespace assay::report {
namespace {

std::string as_uri(std::string_view path) {
  std::string uri;
  for (const unsigned char c : path) {
    const bool is_plain = std::isalnum(c) != 0 || c == '/' || c == '-' || c == '_' || c == '.';
    uri += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

/// A viewer would take `[a](b)` for a link, and `{0}` for a placeholder.
Document message_of(std::string text) {
  static const RE2 link(R"(\]\()");
  static const RE2 placeholder(R"(\{\d+\})");
  RE2::GlobalReplace(&text, link, "] (");
  RE2::GlobalReplace(&text, placeholder, R"({\0})");
  return {{"text", std::move(text)}};
}

Document location_of(const Document& object) {
  const std::string file = text_in(object, "file");
  Document artifact{{"uri", as_uri(file.empty() ? "." : file)}, {"uriBaseId", "SRCROOT"}};
  if (file.starts_with('/')) {
    artifact = {{"uri", "file://" + as_uri(file)}};
  }
  return {{"physicalLocation",
           {{"artifactLocation", std::move(artifact)},
            {"region",
             {{"startLine", number_in(object, "line", 1)},
              {"startColumn", number_in(object, "column", 1)}}}}}};
}

Document result_of(const Document& finding) {
  std::string text = text_in(finding, "message");
  Document related = Document::array();
  for (const Document& evidence : list_in(finding, "evidence")) {
    text += '\n' + text_in(evidence, "text");
    if (evidence.contains("file")) {
      Document& location = related.emplace_back(location_of(evidence));
      location["id"] = related.size();
      location["message"] = message_of(text_in(evidence, "text"));
    }
  }
  if (const std::string step = text_in(finding, "next_step"); !step.empty()) {
    text += "\nNext: " + step;
  }
  return {{"ruleId", text_in(finding, "rule")},
          {"level", name_of(level_of(finding))},
          {"message", message_of(std::move(text))},
          {"locations", Document::array({location_of(finding)})},
          {"relatedLocations", std::move(related)}};
}

}  // namespace

std::string as_sarif(const Document& document, const fs::path& root, std::string_view version) {
  Document rules = Document::array();
  Document results = Document::array();
  std::map<std::string, std::size_t> numbers;
  for (const Document& finding : list_in(document, "findings")) {
    const auto [rule, is_new] = numbers.emplace(text_in(finding, "rule"), rules.size());
    if (is_new) {
      rules.push_back({{"id", rule->first}});
    }
    results.emplace_back(result_of(finding))["ruleIndex"] = rule->second;
  }
  Document run{
      {"tool",
       {{"driver", {{"name", "assay"}, {"version", version}, {"rules", std::move(rules)}}}}},
      {"originalUriBaseIds", {{"SRCROOT", {{"uri", "file://" + as_uri((root / "").native())}}}}},
      {"columnKind", "unicodeCodePoints"},
      {"results", std::move(results)}};
  Document log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  return log.dump(-1, ' ', true) + '\n';
}

}  // namespace assay::report
