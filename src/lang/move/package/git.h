#pragma once

#include <optional>
#include <string>

#include "base/files.h"

namespace assay::move {

struct GitSource {
  std::string url;
  std::string revision;
};

/// The checkout that the Aptos toolchain has made, if it has.
std::optional<fs::path> toolchain_checkout(const GitSource& source);

/// A checkout in assay's cache, which holds only the packages that have been asked for.
class PartialClone {
 public:
  explicit PartialClone(GitSource source);

  const fs::path& folder() const { return folder_; }
  bool has(const fs::path& subfolder) const;
  /// Downloads a package's manifest and sources. Throws if git fails.
  void add(const fs::path& subfolder) const;
  /// Looks the revision up again. If git fails, this throws and what was downloaded stays.
  void refresh() const;

 private:
  fs::path receipt(const fs::path& subfolder) const;
  bool git(std::vector<std::string> arguments, bool must_succeed = true) const;
  void start() const;
  void fetch_revision() const;

  GitSource source_;
  fs::path folder_;
};

}  // namespace assay::move
