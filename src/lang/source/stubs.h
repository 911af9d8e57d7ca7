// Edits that take a function out. The old body stays as dead code, so that what it imports and
// what it calls are still used, and the program still builds.
#pragma once

#include "lang/source/facts.h"

namespace assay::source {

enum class Stub : std::uint8_t {
  /// Ends the process, in a way that no handler can catch.
  Trap,
  /// Returns the default of its type at once.
  Default,
  /// Has the text of both, but runs neither: it shows that the edits themselves break nothing.
  Control,
};

/// What stands in for the text from `body_begin` to `body_end` of `file_text`.
std::string stubbed_body(Stub stub, Language language, const Function& function,
                         std::string_view file_text);

/// The body does nothing but return the default, so that a stub would change nothing.
bool is_already_default(Language language, const Function& function, std::string_view file_text);

}  // namespace assay::source
