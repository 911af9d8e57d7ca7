#pragma once

#include <span>
#include <string>

namespace assay::source {

/// The value of an `#if`'s tokens, once macros are expanded. A name that is left is 0, with any
/// arguments that it has.
bool evaluate_condition(std::span<const std::string> tokens);

}  // namespace assay::source
