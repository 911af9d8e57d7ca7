#include "mutate/proofs/outline.h"

#include <algorithm>

namespace assay::mutate::proofs {

const Logic* find_logic(std::string_view language) {
  static constexpr std::array table{
      Logic{.name = "coq",
            .outline = outline_coq,
            .comment = {"(*", " *)"},
            .fails_as_error = true,
            .ignoring = {"(let _ := (", ") in True)"},
            .trusting = "Admitted",
            .failing = "Check (O O)."},
      Logic{.name = "lean",
            .outline = outline_lean,
            .comment = {"--", ""},
            .fails_as_error = true,
            .ignoring = {"(let _ := (", "); True)"},
            .trusting = ":= sorry",
            .failing = "example : False := trivial",
            .goes_on_after_errors = true},
      Logic{.name = "dafny",
            .outline = outline_dafny,
            .comment = {"//", ""},
            .ignoring = {"(true || (", "))"}},
      Logic{.name = "why3",
            .outline = outline_why3,
            .comment = {"(*", " *)"},
            .ignoring = {"(true \\/ (", "))"}},
      Logic{.name = "smt",
            .outline = outline_smt,
            .comment = {";", ""},
            .has_local_hypotheses = false},
      Logic{.name = "tptp",
            .outline = outline_tptp,
            .comment = {"%", ""},
            .has_local_hypotheses = false},
  };
  const auto* const found = std::ranges::find(table, language, &Logic::name);
  return found == table.end() ? nullptr : found;
}

}  // namespace assay::mutate::proofs
