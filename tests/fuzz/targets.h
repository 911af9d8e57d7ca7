// What each target does with an input. It may throw `Error`, and nothing else.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/files.h"

namespace assay::fuzz {

/// A token.
struct Piece {
  std::size_t kind = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

std::vector<Piece> move_pieces(const std::string& text);
std::vector<Piece> p_pieces(const std::string& text);

/// For readers that take a path. No file outside its folder can be read.
fs::path as_file(std::string_view name, std::string_view text);

void may_refuse(const auto& read) {
  try {
    read();
  } catch (const Error&) {
    return;
  }
}

void take_move(const std::string& text);
void take_p(const std::string& text);
void take_candidates(const std::string& text);

void take_agda(const std::string& text);
void take_certificate(const std::string& text);
void take_coq(const std::string& text);
void take_dafny(const std::string& text);
void take_dimacs(const std::string& text);
void take_lean(const std::string& text);
void take_metamath(const std::string& text);
void take_replies(const std::string& text);
void take_smt(const std::string& text);
void take_tptp(const std::string& text);
void take_why3(const std::string& text);

void take_answer(const std::string& text);
void take_c(const std::string& text);
void take_graph(const std::string& text);
void take_lines(const std::string& text);
void take_manifests(const std::string& text);
void take_samples(const std::string& text);
void take_saved(const std::string& text);
void take_script(const std::string& text);
void take_trace(const std::string& text);

}  // namespace assay::fuzz
