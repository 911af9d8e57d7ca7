#pragma once

#include "base/source.h"
#include "lang/source/facts.h"

namespace assay::source {

/// Throws if the text cannot be parsed at all. C's includes are not among the imports, since only
/// the preprocessor can say which of them count.
Facts read_facts(const Source& source, Language language);

}  // namespace assay::source
