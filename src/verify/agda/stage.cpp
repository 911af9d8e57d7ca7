#include "verify/agda/stage.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "verify/agda/code.h"

namespace assay::verify::agda {
namespace {

std::string_view flag_for(Mode mode) {
  if (mode == Mode::Safe) {
    return "--safe";
  }
  return mode == Mode::WithHoles ? "--allow-unsolved-metas" : "";
}

}  // namespace

Stage::Stage(std::string version) : version_(std::move(version)) {
  // Without one here, Agda would look for a library file in the folders above.
  write_file(scratch_.path() / "stage.agda-lib", "");
}

const fs::path& Stage::folder_for(const Library& library, Mode mode) {
  const fs::path fresh = scratch_.path() / fmt::format("library{}", folders_.size());
  const auto [folder, is_new] = folders_.try_emplace({&library, mode}, fresh);
  if (is_new) {
    write_file(
        fresh / "staged.agda-lib",
        fmt::format("include: .\nflags: {} {}\n", fmt::join(library.flags, " "), flag_for(mode)));
    originals_.emplace((fresh / "staged.agda-lib").string(), library.file);
  }
  return folder->second;
}

void Stage::add(const Module& module, Mode mode, const fs::path& original, std::string_view text,
                const fs::path& interface) {
  const fs::path& folder = folder_for(*module.library, mode);
  mode_ = mode;
  source_ = folder / module.relative;
  interface_ = folder / build_folder(version_) / module.relative.parent_path() /
               (stem_of(module.relative) + ".agdai");
  write_file(source_, text);
  originals_.emplace(source_.string(), original);
  if (!interface.empty()) {
    write_file(interface_, read_file(interface));
  }
}

process::Outcome Stage::run(Context& context, const Toolchain& toolchain) const {
  std::vector<std::string> arguments{"--no-default-libraries"};
  if (mode_ == Mode::Safe) {
    arguments.emplace_back("--safe");
  }
  if (mode_ != Mode::Safe || is_literate(source_)) {
    arguments.emplace_back("--html");
  }
  for (const auto& [library, folder] : folders_) {
    arguments.push_back("--include-path=" + folder.string());
  }
  arguments.push_back(source_.string());
  return run_agda(context, toolchain, std::move(arguments), scratch_.path());
}

fs::path Stage::page(const Module& module) const {
  return scratch_.path() / "html" / (module.name + ".html");
}

std::string Stage::with_original_paths(std::string_view output) const {
  const std::string& root = scratch_.path().string();
  std::string text;
  for (std::size_t at = 0; (at = output.find(root)) != std::string_view::npos;) {
    text += output.substr(0, at);
    output.remove_prefix(at);
    // No staged path begins with another, so the only candidate sorts just before the text.
    const auto after = originals_.upper_bound(output);
    const auto known = after == originals_.begin() ? originals_.end() : std::prev(after);
    const bool found = known != originals_.end() && output.starts_with(known->first);
    text += found ? known->second.string() : "<scratch>";
    output.remove_prefix(found ? known->first.size() : root.size());
  }
  return text.append(output);
}

}  // namespace assay::verify::agda
