#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "base/files.h"

namespace assay {

/// SHA-256, in hexadecimal.
using Digest = std::string;

Digest digest_bytes(std::string_view bytes);
Digest digest_file(const fs::path& path);
/// Each part is framed by its length, so no two lists share a digest by concatenation.
Digest digest_parts(std::initializer_list<std::string_view> parts);

}  // namespace assay
