// Move packages, whose claims are the functions that have conditions to meet.
#pragma once

#include <memory>

#include "verify/prover.h"

namespace assay::verify {

class Context;

std::unique_ptr<Prover> make_move_prover(Context& context);

}  // namespace assay::verify
