#pragma once

#include "mine/learn/evidence.h"

namespace assay::mine {

struct Proposals {
  std::vector<Formula> held;
  /// They are violated, but rarely.
  std::vector<std::pair<Formula, Evidence>> near;
  std::size_t tried = 0;
};

/// Every formula about each trigger that the traces bear out, by view.
std::vector<Proposals> propose(const Survey& survey, const Traces& traces, Workers& workers);

}  // namespace assay::mine
