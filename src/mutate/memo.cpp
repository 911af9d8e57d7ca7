#include "mutate/memo.h"

#include <nlohmann/json.hpp>

namespace assay::mutate {

Memo::Memo(bool is_on) {
  if (is_on) {
    own_ = store_.emplace(store::cache_folder()).fingerprint("/proc/self/exe");
  }
}

Judgement Memo::recall(std::string_view key, const std::function<Judgement()>& judge) {
  if (!store_) {
    return judge();
  }
  // The key names this very build, so no other format is ever read.
  const Digest whole = digest_parts({"mutant", own_, key});
  if (const auto stored = store_->get(whole)) {
    const auto fields = nlohmann::json::from_cbor(*stored);
    ++recalled_;
    return {fields.at(0), fields.at(1), fields.at(2)};
  }
  Judgement judgement = judge();
  // The cause may be a busy machine.
  if (judgement.status != Status::Unknown) {
    std::string bytes;
    nlohmann::json::to_cbor(
        nlohmann::json::array({judgement.status, judgement.killers, judgement.reason}), bytes);
    store_->put(whole, bytes);
  }
  return judgement;
}

}  // namespace assay::mutate
