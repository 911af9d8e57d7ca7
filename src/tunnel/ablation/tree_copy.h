#pragma once

#include <vector>

#include "base/digest.h"

namespace assay::tunnel {

/// A project as its tests need it: with ignored files, but without history or caches. Installed
/// packages are linked, not copied.
class TreeCopy {
 public:
  explicit TreeCopy(fs::path root);

  /// Files keep their times, so that `make` builds only what is edited afterwards.
  void make(const fs::path& target) const;
  /// What the links lead to.
  const std::vector<fs::path>& linked() const { return linked_; }
  /// Of the paths, sizes and times of its files.
  Digest digest() const { return digest_bytes(listing_); }

 private:
  struct Entry {
    enum class Kind : std::uint8_t { Folder, File, Link } kind;
    fs::path path;
    fs::path link;
  };

  void scan(const fs::path& folder, bool is_installed);
  void add_link(const fs::path& path);

  fs::path root_;
  std::vector<Entry> entries_;
  std::vector<fs::path> linked_;
  std::string listing_;
};

}  // namespace assay::tunnel
