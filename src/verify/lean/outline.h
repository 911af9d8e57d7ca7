// What a source file says, read without Lean and so without running it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/source.h"

namespace assay::verify::lean {

/// Its components: `A.«b c»` is {"A", "b c"}.
using ModuleName = std::vector<std::string>;

ModuleName parse_module_name(std::string_view text);
std::string to_text(const ModuleName& name);
/// Where the module lies under `folder`.
fs::path module_file(const fs::path& folder, const ModuleName& name, std::string_view extension);
/// The reverse of `module_file`.
ModuleName module_name_of(const fs::path& file, const fs::path& folder);

struct Import {
  ModuleName name;
  int line = 0;
};

struct Header {
  /// Without comments or layout, so that equal headers have equal texts.
  std::string text;
  bool is_prelude = false;
  /// Begins with `Init`, unless the file is a prelude.
  std::vector<Import> imports;
};

Header read_header(std::string_view source);

/// A theorem, lemma or example in the source, outside comments, strings and quotations.
struct Statement {
  /// Empty for an example.
  std::string name;
  /// Of the name, or of the keyword `example`.
  Place place;
};

std::vector<Statement> find_statements(const Source& source);

/// Whether anything but comments follows the `#exit` that stands at this place.
bool has_code_after_exit(const Source& source, const Place& exit);

}  // namespace assay::verify::lean
