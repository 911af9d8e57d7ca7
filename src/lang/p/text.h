// Strings, as .NET treats them.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace assay::p {

/// What a literal, given with its quotes, stands for.
std::string unescaped(std::string_view literal);

/// `String.Format`, with `append` writing each `{N}`. Nothing if a brace is out of place.
std::optional<std::string> fill_pattern(
    std::string_view pattern, const std::function<void(std::size_t, std::string&)>& append);

double float_literal(std::string_view written);
std::string text_of(double number);

}  // namespace assay::p
