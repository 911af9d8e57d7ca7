// How likely a difference is to be a fault, and not the port's own way of doing things.
#pragma once

#include "port/compare/alignment.h"

namespace assay::port {

class Beliefs {
 public:
  Beliefs(const Survey& survey, std::span<const Pair> pairs)
      : survey_(survey), pairs_(pairs), matched_(pairs.size()) {}

  void learn(const Flow& flow, const Alignment& alignment);
  double in(const Symptom& symptom, const Flow& flow) const;
  double in_link(const Symptom& symptom) const;
  /// The share of the pair's Rust calls that were checked, where all is well.
  double matched_share(std::uint32_t pair) const;

 private:
  /// Counts of flows.
  struct Record {
    int compared = 0;
    int differed = 0;
  };

  double in_count(const Symptom& symptom) const;

  const Survey& survey_;
  std::span<const Pair> pairs_;
  std::map<Symptom, Record> clean_;
  /// By C function.
  std::map<std::uint32_t, Record> clean_counts_;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> matched_;
};

}  // namespace assay::port
