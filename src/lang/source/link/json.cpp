#include "lang/source/link/json.h"

#include "base/text.h"

namespace assay::source {
namespace {

constexpr int deepest = 64;

/// Gives the depth to which the text nests.
int blank_trailing_commas(std::string& text) {
  int depth = 0;
  int greatest = 0;
  std::size_t comma = std::string::npos;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    if (rest.starts_with("//") || rest.starts_with("/*")) {
      const bool is_line = rest[1] == '/';
      at = std::min(text.find(is_line ? "\n" : "*/", at + 2), text.size()) + (is_line ? 0 : 1);
    } else if (rest[0] == '"') {
      for (++at; at < text.size() && text[at] != '"'; at += text[at] == '\\' ? 2 : 1) {
      }
      comma = std::string::npos;
    } else if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
      const bool closes = contains("}]", rest.substr(0, 1));
      depth += int{contains("{[", rest.substr(0, 1))} - int{closes};
      greatest = std::max(greatest, depth);
      if (comma != std::string::npos && closes) {
        text[comma] = ' ';
      }
      comma = rest[0] == ',' ? at : std::string::npos;
    }
  }
  return greatest;
}

}  // namespace

Json read_manifest(Index& index, const std::string& path) {
  std::optional<std::string> text = index.text_at(path);
  if (!text) {
    return {};
  }
  if (blank_trailing_commas(*text) > deepest) {
    index.note_unreadable(path, fmt::format("it nests past the limit of {} levels", deepest));
    return {};
  }
  try {
    return Json::parse(*text, nullptr, true, true);
  } catch (const Json::exception& fault) {
    const std::string_view what = fault.what();
    const std::size_t begin = what.find("] ") + 2;
    index.note_unreadable(path, std::string(what.substr(begin, what.find("; last read") - begin)));
  }
  return {};
}

const Json& member_of(const Json& object, const char* name) {
  static const Json none;
  const auto found = object.find(name);
  return found == object.end() ? none : *found;
}

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

}  // namespace assay::source
