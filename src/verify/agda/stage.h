#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "process/scratch.h"
#include "verify/agda/modules.h"
#include "verify/agda/toolchain.h"

namespace assay::verify::agda {

/// The flag that assay adds to a module's own.
enum class Mode : std::uint8_t {
  Safe,       ///< `--safe`
  AsWritten,  ///< None.
  WithHoles,  ///< `--allow-unsolved-metas`
};

/// A scratch folder with copies of one module and all that it imports, and nothing else.
/// Agda checks an import again if its flags have changed, so each library is laid out once for
/// each mode, with an `.agda-lib` file that gives its modules the flags they were built with.
class Stage {
 public:
  explicit Stage(std::string version);

  /// `interface` may be empty.
  void add(const Module& module, Mode mode, const fs::path& original, std::string_view text,
           const fs::path& interface);

  /// Checks the module that was added last. Unless it is safe and not literate, this also writes
  /// pages.
  process::Outcome run(Context& context, const Toolchain& toolchain) const;

  /// Where Agda writes the interface of the module that was added last.
  const fs::path& interface() const { return interface_; }
  /// The module's source as HTML, with every name resolved.
  fs::path page(const Module& module) const;
  /// Agda's output with the user's paths in place of the copies'.
  std::string with_original_paths(std::string_view output) const;

 private:
  const fs::path& folder_for(const Library& library, Mode mode);

  std::string version_;
  process::Scratch scratch_;
  std::map<std::pair<const Library*, Mode>, fs::path> folders_;
  std::map<std::string, fs::path, std::less<>> originals_;
  fs::path source_;
  fs::path interface_;
  Mode mode_ = Mode::Safe;
};

}  // namespace assay::verify::agda
