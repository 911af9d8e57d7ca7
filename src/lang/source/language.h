#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "base/files.h"

namespace assay::source {

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

enum class Language : std::uint8_t { C, Cpp, Rust, Python, Go, JavaScript, TypeScript, Tsx };

/// By extension, in any letter case. A `.h` file is read as C++, which accepts nearly all of C.
std::optional<Language> language_of(const fs::path& file);

inline bool is_c_family(Language language) { return language <= Language::Cpp; }
inline bool is_script(Language language) { return language >= Language::JavaScript; }
inline bool is_typescript(Language language) { return language >= Language::TypeScript; }

// These take a path relative to the project.
bool is_test_file(std::string_view path);
/// The enclosing folder that holds build products or installed packages; empty if there is none.
std::string_view product_folder(std::string_view path);

}  // namespace assay::source
