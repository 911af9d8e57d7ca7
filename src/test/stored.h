// A P trace as shards hold it.
#pragma once

#include "lang/p/run/trace.h"
#include "shard/handover.h"

namespace assay::p {

// NOLINTBEGIN(misc-use-internal-linkage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace::Entry, kind, actor, other, what, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace, entries, left_out)
// NOLINTEND(misc-use-internal-linkage)

}  // namespace assay::p
