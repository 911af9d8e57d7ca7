#pragma once

#include <cstddef>

#include "verify/context.h"
#include "verify/metamath/database.h"
#include "verify/result.h"

namespace assay::verify::metamath {

/// Has metamath verify a copy of the database, split between at most `parts` processes.
Checked check_database(Context& context, const process::Tool& tool, Database database,
                       std::size_t parts);

}  // namespace assay::verify::metamath
