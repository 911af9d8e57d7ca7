// WhyML's tokens, split where Why3 splits them, so that no keyword can hide from assay.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace assay::verify::why3 {

struct Token {
  enum class Kind : std::uint8_t {
    Word,
    Operator,
    Attribute,  ///< `[@vc:divergent]`
    Location,   ///< `[#"file" 1 2 3]`, which makes Why3 report another place.
    Other,      ///< A literal or punctuation.
  };

  Kind kind = Kind::Other;
  std::string_view text;
};

/// Without comments. Never fails: Why3 itself reports what is malformed.
std::vector<Token> tokens_of(std::string_view text);

/// The text with each location blanked or, where the grammar notices it, made an idle attribute.
/// Why3 then reports true places, by which goals are matched to declarations.
std::string without_locations(std::string text);

}  // namespace assay::verify::why3
