// The native functions of the Aptos libraries.
#pragma once

#include "lang/move/vm/machine.h"

namespace assay::move {

/// Null if assay has none of this name and signature.
NativeFunction find_native(const Function& function);

/// Stores what Aptos stores before each test: its default feature flags.
void set_up_world(Machine& machine);

}  // namespace assay::move
