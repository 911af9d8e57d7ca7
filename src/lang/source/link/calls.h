#pragma once

#include "lang/source/link/linker.h"

namespace assay::source {

/// Links the calls of the linker's files. A call on a value of unknown type is counted, and never
/// guessed from its name.
void link_calls(Index& index, Linker& linker);

}  // namespace assay::source
