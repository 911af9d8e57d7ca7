#include "mutate/mutant.h"

namespace assay::mutate {
namespace {

std::optional<double> share(std::size_t part, std::size_t rest) {
  return part + rest == 0
             ? std::nullopt
             : std::optional(static_cast<double>(part) / static_cast<double>(part + rest));
}

}  // namespace

void Tally::add(const Mutant& mutant) {
  ++counts_.at(static_cast<std::size_t>(mutant.judgement.status));
  accepted_ += mutant.is_accepted ? 1 : 0;
}

std::optional<double> Tally::score() const { return share(of(Status::Killed), missed()); }

std::optional<double> Tally::assured_score() const {
  return share(of(Status::Killed), missed() + of(Status::Unknown) - accepted_);
}

Tally tally_of(std::span<const Mutant> mutants) {
  Tally tally;
  for (const Mutant& mutant : mutants) {
    tally.add(mutant);
  }
  return tally;
}

std::pair<std::string_view, std::string_view> parts_of(std::string_view function) {
  const std::size_t mark = function.rfind("::");
  return mark == std::string_view::npos
             ? std::pair(std::string_view(), function)
             : std::pair(function.substr(0, mark), function.substr(mark + 2));
}

}  // namespace assay::mutate
