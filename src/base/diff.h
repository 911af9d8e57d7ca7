#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/diagnostic.h"

namespace assay {

/// How many bytes two texts share at their start, and then at their end.
struct Shared {
  std::size_t head = 0;
  std::size_t tail = 0;
};

Shared shared_ends(std::string_view left, std::string_view right);

/// The one hunk of a unified diff that replaces `span`, from its `@@` line on.
std::string hunk_of(Span span, std::string_view replacement, int context);

/// The first line that a unified diff changes; 0 if it has no hunk.
int first_changed_line(std::string_view diff);

}  // namespace assay
