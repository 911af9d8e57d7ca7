#pragma once

#include "lang/source/link/index.h"

namespace assay::source {

/// Preprocesses each translation unit as far as its directives go, and links the includes that it
/// would act on. The system's headers are not read, so their macros count as undefined.
void link_includes(Index& index, std::span<const FileIndex> files,
                   const fs::path& compile_commands);

}  // namespace assay::source
