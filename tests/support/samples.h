// The smallest proofs, for tests about something other than a prover.
#pragma once

#include <string_view>

namespace assay::test {

inline constexpr std::string_view proved_smt =
    "(declare-const p Bool)\n(assert (not (or p (not p))))\n(check-sat)\n";
inline constexpr std::string_view refuted_smt =
    "(declare-const p Bool)\n(assert (not p))\n(check-sat)\n";
inline constexpr std::string_view proved_coq = "Theorem fine : True.\nProof. exact I. Qed.\n";
/// Runs for ever in constant memory.
inline constexpr std::string_view looping_coq = "Goal True. do 999999999 do 999999999 idtac.\n";

}  // namespace assay::test
