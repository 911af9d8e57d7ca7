#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <span>

#include "verify/context.h"
#include "verify/result.h"

namespace assay::verify {

/// A unit's result, and which artefacts it was reached on.
struct CacheEntry {
  Checked checked;
  /// Covers the unit's own artefacts; empty if it has none.
  Digest artefacts;
  /// Covers those of its imports. Compiled files only fit the very files they were built on.
  Digest built_on;
};

/// Results and artefacts in the store. With `--no-cache` it holds nothing.
class ResultCache {
 public:
  explicit ResultCache(Context& context) : context_(context) {}

  bool enabled() const { return context_.options().use_cache; }

  /// Nothing if any of the entry's `inputs` has changed since.
  std::optional<CacheEntry> find(const Digest& key);
  void save(const Digest& key, const CacheEntry& entry);

  /// Stores those of the files that exist, and gives the name to restore them by.
  Digest save_artefacts(std::span<const fs::path> files);
  bool restore_artefacts(const Digest& name, std::span<const fs::path> files);

 private:
  Digest save_inputs(std::span<const fs::path> files);
  bool inputs_unchanged(const Digest& name);

  Context& context_;
  std::mutex mutex_;
  std::map<Digest, bool> unchanged_;
};

}  // namespace assay::verify
