// Names and types as text. Nothing here checks a program: it only has to be sure when it speaks.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "lang/source/language.h"

namespace assay::source {

/// Kinds of value that no conversion joins. All else is `Unknown`, which fits anything.
enum class Sort : std::uint8_t { Unknown, Number, Text, Truth };

std::string_view name_of(Sort sort);
Sort sort_of_type(Language language, std::string_view type);
inline bool clash(Sort one, Sort other) {
  return one != other && one != Sort::Unknown && other != Sort::Unknown;
}

/// `a::b<T>::c` and `a?.b->c` give `a.b.c`. Empty unless it is such a chain of names.
std::string dotted(std::string_view text);
/// The dotted name of the type whose methods a value has: `&mut Box<a::B>` gives `a.B`.
std::string named_type(std::string_view type);

/// Either may be empty.
std::string qualify(std::string_view scope, std::string_view name);
/// All but the last part.
std::string_view scope_of(std::string_view name);
std::string_view last_part(std::string_view name);
/// The first part, and the rest.
std::pair<std::string_view, std::string_view> split_head(std::string_view name);

bool is_name_byte(char byte);

}  // namespace assay::source
