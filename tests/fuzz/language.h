// What each language's fuzzer defines.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace assay::fuzz {

/// A token.
struct Piece {
  std::size_t kind = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

std::vector<Piece> pieces_of(const std::string& text);
void take(std::string text);

}  // namespace assay::fuzz
