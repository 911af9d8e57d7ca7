#include <algorithm>
#include <random>

#include "language.h"

namespace assay::fuzz {
namespace {

/// Puts one run of tokens in the place of another that begins and ends alike. Changes to bytes
/// seldom get past the parser, and these mostly do.
std::string spliced(std::string text, std::minstd_rand& random) {
  const std::vector<Piece> tokens = pieces_of(text);
  for (int tries = 0; tries < 2000 && !tokens.empty(); ++tries) {
    const auto any_run = [&] {
      const std::size_t first = random() % tokens.size();
      const std::size_t last = first + (random() % 2 == 0 ? 0 : random() % 16);
      return std::pair(tokens[first], tokens[std::min(last, tokens.size() - 1)]);
    };
    const auto [old_first, old_last] = any_run();
    const auto [new_first, new_last] = any_run();
    const std::string old_run = text.substr(old_first.begin, old_last.end - old_first.begin);
    const std::string new_run = text.substr(new_first.begin, new_last.end - new_first.begin);
    const auto left_open = [](std::string_view run) {
      using std::ranges::count;
      return std::pair(count(run, '(') - count(run, ')'), count(run, '{') - count(run, '}'));
    };
    if (old_first.kind == new_first.kind && old_last.kind == new_last.kind && old_run != new_run &&
        left_open(old_run) == left_open(new_run)) {
      return text.replace(old_first.begin, old_run.size(), new_run);
    }
  }
  return text;
}

}  // namespace
}  // namespace assay::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t most,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  return random() % 4 == 0 ? LLVMFuzzerMutate(bytes, size, most)
                           : assay::fuzz::spliced({bytes, size}, random).copy(bytes, most);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  assay::fuzz::take({bytes, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
