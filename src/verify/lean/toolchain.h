#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/lazy.h"
#include "verify/context.h"
#include "verify/lean/outline.h"

namespace assay::verify::lean {

/// One installation of Lean.
class Toolchain {
 public:
  Toolchain(Context& context, process::Tool lean);

  const process::Tool& lean() const { return lean_; }
  const fs::path& prefix() const { return prefix_; }
  /// The folder of its compiled modules.
  fs::path library() const { return prefix_ / "lib/lean"; }
  fs::path sources() const { return prefix_ / "src/lean"; }
  /// Such as "lean 4.33.0".
  const std::string& version() const { return version_; }
  /// Covers its binaries, and the helper that is built for them.
  const Digest& identity() const { return identity_; }

  /// The module of Lean's own that has just these bytes. Only for use while planning.
  std::optional<ModuleName> own_module(std::string_view source);

  /// The folder of the plugin under runtime/lean, which is built on first need.
  const fs::path& helper();

 private:
  void build_helper(const fs::path& folder);

  Context& context_;
  process::Tool lean_;
  fs::path prefix_;
  std::string version_;
  Digest identity_;
  std::multimap<std::uintmax_t, fs::path> sources_by_size_;
  Lazy<fs::path> helper_;
};

/// Finds toolchains as elan would, but on disk alone.
class Toolchains {
 public:
  explicit Toolchains(Context& context) : context_(context) {}

  /// The one that the nearest `lean-toolchain` names, or else the default.
  /// Throws, saying how to install it, if it is not there.
  Toolchain& for_folder(const fs::path& folder);

 private:
  Toolchain& named_in(const fs::path& file);
  Toolchain& of(const process::Tool& lean);

  Context& context_;
  std::map<fs::path, Toolchain*> by_file_;
  std::map<fs::path, Toolchain> by_program_;
};

}  // namespace assay::verify::lean
