// One program holds every target, and ASSAY_FUZZ chooses one. Without that, it lists them.
#include <algorithm>
#include <random>

#include "base/fence.h"
#include "process/scratch.h"
#include "targets.h"

namespace assay::fuzz {
namespace {

/// Words, single marks, and Metamath's keywords.
std::vector<Piece> plain_pieces(const std::string& text) {
  const auto is_in_word = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte > 127; };
  std::vector<Piece> pieces;
  for (std::uint32_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = begin + (text[begin] == '$' && begin + 1 < text.size() ? 2 : 1);
    while (is_in_word(text[begin]) && is_in_word(text[end])) {
      ++end;
    }
    if (const std::string word = text.substr(begin, end - begin); word != " ") {
      const bool is_name = is_in_word(word[0]) && word != "0";
      pieces.push_back({is_name ? 0 : std::hash<std::string>()(word), begin, end});
    }
  }
  return pieces;
}

struct Target {
  std::string_view name;
  void (*take)(const std::string&) = nullptr;
  /// How the names of its seeds end, in tests/cases and examples. Others are in seeds/.
  std::string_view seeds;
  std::vector<Piece> (*pieces)(const std::string&) = plain_pieces;
};

constexpr std::array targets{
    Target{"move", take_move, ".move", move_pieces},
    Target{"p", take_p, ".p", p_pieces},
    Target{"candidates", take_candidates, ".p"},
    Target{"agda", take_agda, ".agda .lagda .lagda.md .lagda.org .lagda.rst .lagda.tex"},
    Target{"certificate", take_certificate},
    Target{"coq", take_coq, ".v"},
    Target{"dafny", take_dafny, ".dfy"},
    Target{"dimacs", take_dimacs, ".cnf"},
    Target{"lean", take_lean, ".lean"},
    Target{"metamath", take_metamath, ".mm"},
    Target{"replies", take_replies},
    Target{"smt", take_smt, ".smt2"},
    Target{"tptp", take_tptp, ".p .ax"},
    Target{"why3", take_why3, ".mlw"},
    Target{"answer", take_answer, ".patch"},
    Target{"c", take_c, ".c .h"},
    Target{"graph", take_graph, "wt-graph.json"},
    Target{"lines", take_lines, "_CoqProject .agda-lib .lisp .pml"},
    Target{"manifests", take_manifests, "Cargo.toml"},
    Target{"samples", take_samples, ".jsonl"},
    Target{"saved", take_saved},
    Target{"script", take_script, ".sh"},
    Target{"trace", take_trace},
};

const Target& chosen() {
  static const Target* const target =
      std::ranges::find(targets, environment_variable("ASSAY_FUZZ").value_or(""), &Target::name);
  return *target;
}

/// Puts one run of tokens in the place of another that begins and ends alike. Changes to bytes
/// seldom get past the parser, and these mostly do.
std::string spliced(std::string text, std::span<const Piece> tokens, std::minstd_rand& random) {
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

fs::path as_file(std::string_view name, std::string_view text) {
  static const process::Scratch scratch;
  [[maybe_unused]] static const bool is_permitted = (permit_reading(scratch.path()), true);
  write_file(scratch.path() / name, text);
  return scratch.path() / name;
}

}  // namespace assay::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t most);

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
  using namespace assay::fuzz;
  if (&chosen() == targets.end()) {
    for (const Target& target : targets) {
      fmt::print("{} {}\n", target.name, target.seeds);
    }
    std::fflush(stdout);
    std::_Exit(0);
  }
  assay::raise_fence();
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t most,
                                               unsigned seed) {
  using namespace assay::fuzz;
  std::minstd_rand random(seed);
  // Most readers go on past a fault in the syntax. The compilers, which have own tokens, do not.
  if (const bool is_strict = chosen().pieces != plain_pieces; (random() % 4 == 0) == is_strict) {
    return LLVMFuzzerMutate(bytes, size, most);
  }
  const std::string text(bytes, size);
  return spliced(text, chosen().pieces(text), random).copy(bytes, most);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  assay::fuzz::may_refuse([&] { assay::fuzz::chosen().take({bytes, size}); });
  return 0;
}
// NOLINTEND(readability-identifier-naming)
