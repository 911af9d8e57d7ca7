// Puts three accounts of a file together: the source's, the compiler's and the auditor's. Only the
// auditor can make a claim proved. The other two say which claims there must be.
#pragma once

#include <nlohmann/json.hpp>

#include "verify/lean/plan.h"

namespace assay::verify::lean {

/// The errors in the report that runtime/lean/Compile.lean writes.
std::vector<Problem> compile_errors(const nlohmann::json& report);

/// `audit` is what runtime/lean/Audit.lean writes. Throws a JSON exception if either is malformed.
Checked judge(const Source& source, const Workspace& workspace, const nlohmann::json& report,
              const nlohmann::json& audit);

}  // namespace assay::verify::lean
