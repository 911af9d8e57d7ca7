#include "base/diagnostic.h"

#include <algorithm>
#include <tuple>

namespace assay {

Diagnostic& Diagnostics::add(Span span, std::string message) {
  return all_.emplace_back(Diagnostic{.span = span, .message = std::move(message)});
}

void Diagnostics::add(const Diagnostics& others) {
  all_.insert(all_.end(), others.all_.begin(), others.all_.end());
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  const auto order = [](const Diagnostic& one) {
    const std::string_view file = one.span ? std::string_view(one.span.source->file()) : "";
    return std::tuple(file, one.span.begin, std::string_view(one.message));
  };
  std::vector<Diagnostic> all = all_;
  std::ranges::stable_sort(all, {}, order);
  all.erase(std::ranges::unique(all, {}, order).begin(), all.end());
  return all;
}

}  // namespace assay
