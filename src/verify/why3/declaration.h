#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "verify/why3/lexer.h"
#include "verify/why3/modules.h"

namespace assay::verify::why3 {

using Tokens = std::span<const Token>;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words);
/// 1 if the token opens a bracket or block of an expression, -1 if it closes one, else 0.
int nesting_of(std::string_view token);
/// Starts what `in` ends, unless it starts a declaration.
bool is_binder(std::string_view word);

/// `tokens` run from its keyword to the next declaration.
Declaration read_declaration(const Source& source, Tokens tokens);

}  // namespace assay::verify::why3
