#include "lang/source/types.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace assay::source {
namespace {

constexpr std::size_t longest_name = 400;

Sort sort_of_c_type(std::string_view type) {
  std::vector<std::string_view> words = split(type, " \t\r\n&*");
  std::erase(words, "const");
  const auto stars = std::ranges::count(type, '*');
  if (words.size() == 1 &&
      (stars == 1 ? words[0] == "char"
                  : stars == 0 && is_among(words[0], {"std::string", "std::string_view"}))) {
    return Sort::Text;
  }
  const bool is_number = std::ranges::all_of(words, [](std::string_view word) {
    return is_among(word, {"int", "long", "short", "unsigned", "signed", "float", "double",
                           "size_t", "int32_t", "int64_t", "uint32_t", "uint64_t"});
  });
  return stars == 0 && !words.empty() && is_number ? Sort::Number : Sort::Unknown;
}

}  // namespace

bool is_name_byte(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return std::isalnum(code) != 0 || byte == '_' || byte == '$' || code >= 0x80;
}

std::string_view name_of(Sort sort) {
  constexpr std::array<std::string_view, 4> names{"unknown", "a number", "text", "a boolean"};
  return names.at(static_cast<std::size_t>(sort));
}

Sort sort_of_type(Language language, std::string_view type) {
  if (type.empty()) {
    return Sort::Unknown;
  }
  if (is_c_family(language)) {
    return sort_of_c_type(type);
  }
  if (is_among(type, {"bool", "boolean"})) {
    return language == Language::Python ? Sort::Number : Sort::Truth;
  }
  if (is_among(type, {"str", "&str", "string", "String", "&String"})) {
    return Sort::Text;
  }
  return is_among(type, {"int",   "float", "number", "i8",     "i16",    "i32",     "i64",
                         "isize", "u8",    "u16",    "u32",    "u64",    "usize",   "f32",
                         "f64",   "int32", "int64",  "uint32", "uint64", "float32", "float64"})
             ? Sort::Number
             : Sort::Unknown;
}

std::string dotted(std::string_view text) {
  if (text.size() > longest_name) {
    return {};
  }
  std::string name;
  int nesting = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    const bool is_arrow = text.substr(at).starts_with("->");
    at += is_arrow ? 1 : 0;
    if (byte == '<' || byte == '>') {
      nesting += byte == '<' ? 1 : -1;
    } else if (nesting > 0 || contains(" \t\r\n?!", {&byte, 1})) {
      continue;
    } else if (is_name_byte(byte) || byte == '#' || byte == '~') {
      name += byte;
    } else if (byte != '.' && byte != ':' && !is_arrow) {
      return {};
    } else if (!name.empty() && name.back() != '.') {
      name += '.';
    }
  }
  if (name.ends_with('.')) {
    name.pop_back();
  }
  return name;
}

std::string named_type(std::string_view type) {
  if (type.size() > longest_name) {
    return {};
  }
  for (const std::string_view word : split(type, " \t\r\n&*\"<>[](),|")) {
    const bool is_lifetime = word.starts_with('\'') && !word.ends_with('\'');
    const bool is_wrapping =
        is_among(word, {"const", "mut", "dyn", "impl", "struct", "class", "volatile", "Box", "Rc",
                        "Arc", "Optional", "std::unique_ptr", "std::shared_ptr", "std::optional"});
    if (!is_lifetime && !is_wrapping) {
      const bool is_array = contains(type, "[]") || type.starts_with('[') || contains(type, "&[");
      return is_array ? ""
                      : dotted(word.starts_with('\'') ? word.substr(1, word.size() - 2) : word);
    }
  }
  return {};
}

std::string qualify(std::string_view scope, std::string_view name) {
  return std::string(scope).append(scope.empty() || name.empty() ? "" : ".").append(name);
}

std::string_view scope_of(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

std::pair<std::string_view, std::string_view> split_head(std::string_view name) {
  const std::size_t dot = std::min(name.find('.'), name.size());
  return {name.substr(0, dot), name.substr(std::min(dot + 1, name.size()))};
}

}  // namespace assay::source
