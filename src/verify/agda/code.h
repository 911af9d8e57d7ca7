#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/files.h"

namespace assay::verify::agda {

inline constexpr std::array<std::string_view, 7> extensions{
    ".agda", ".lagda", ".lagda.md", ".lagda.tex", ".lagda.rst", ".lagda.org", ".lagda.typ"};

/// The one of `extensions` that the name ends in, whatever its case; `.agda` if none.
std::string_view extension_of(const fs::path& file);
inline bool is_literate(const fs::path& file) { return extension_of(file) != extensions.front(); }
/// The file's name without its extension.
std::string stem_of(const fs::path& file);

/// The text as Agda's lexer sees it: every line end is LF, and literate prose and unusual spaces
/// are blanks. Each character stays at the position that Agda gives it.
std::string extract_code(std::string_view text, std::string_view extension);

inline bool starts_character(char byte) {
  constexpr unsigned top_two_bits = 0xC0;
  constexpr unsigned continuation = 0x80;
  return (static_cast<unsigned char>(byte) & top_two_bits) != continuation;
}

}  // namespace assay::verify::agda
