#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "mutate/mutant.h"
#include "store/store.h"

namespace assay::mutate {

/// Judgements in the cache. Each is stored as it is made, so a run that is killed can resume.
class Memo {
 public:
  explicit Memo(bool is_on);

  bool is_on() const { return store_.has_value(); }
  /// `key` must cover all that `judge` depends on, other than assay itself.
  Judgement recall(std::string_view key, const std::function<Judgement()>& judge);
  /// The two halves of `recall`.
  std::optional<Judgement> find(std::string_view key);
  void keep(std::string_view key, const Judgement& judgement);
  Digest fingerprint(const fs::path& file) { return store_ ? store_->fingerprint(file) : ""; }

  std::size_t recalled() const { return recalled_; }
  std::string trouble() { return store_ ? store_->trouble() : ""; }

 private:
  // It names this very build, so no other format is ever read.
  Digest entry_for(std::string_view key) const { return digest_parts({"mutant", own_, key}); }

  std::optional<store::Store> store_;
  Digest own_;
  std::atomic<std::size_t> recalled_ = 0;
};

}  // namespace assay::mutate
