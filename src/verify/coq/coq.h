#pragma once

#include <memory>

#include "verify/prover.h"

namespace assay::verify {

std::unique_ptr<Prover> make_coq_prover(Context& context);

}  // namespace assay::verify
