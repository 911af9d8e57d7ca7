// Strings, as .NET treats them.
#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <string>

namespace assay::p {

/// What a literal, given with its quotes, stands for.
std::string unescaped(std::string_view literal);

/// `String.Format`, with `append` writing each `{N}`. Nothing if a brace is out of place.
std::optional<std::string> fill_pattern(
    std::string_view pattern, const std::function<void(std::size_t, std::string&)>& append);

std::string text_of(double number);

/// `String.Compare`, for ASCII: marks, then digits, then letters, whose case only breaks ties.
std::strong_ordering collate(std::string_view left, std::string_view right);

}  // namespace assay::p
