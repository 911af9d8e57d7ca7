#include "lang/move/package/git.h"

#include <algorithm>
#include <system_error>

#include "base/digest.h"
#include "base/error.h"
#include "base/fence.h"
#include "base/text.h"
#include "lang/move/package/load.h"
#include "lang/move/package/manifest.h"
#include "process/git.h"
#include "store/store.h"

namespace assay::move {
namespace {

constexpr std::string_view patterns_file = ".git/info/sparse-checkout";

/// What a package's receipt holds, so that damage to the checkout shows.
Digest digest_of_package(const fs::path& folder) {
  std::vector<fs::path> files = move_files_in(folder);
  files.push_back(folder / manifest_name);
  std::string digests;
  for (const fs::path& file : files) {
    if (fs::is_regular_file(file)) {
      digests += file.lexically_relative(folder).native() + digest_file(file);
    }
  }
  return digest_bytes(digests);
}

/// Whoever holds assay's lock knows that any of git's was left by a run that was killed.
FileLock lock_clone(const fs::path& folder) {
  FileLock lock(folder.string() + ".lock");
  // Another run may have made it meanwhile.
  permit_reading(folder);
  std::error_code absent;
  for (const fs::path& file :
       std::vector<fs::path>(fs::recursive_directory_iterator(folder / ".git", absent), {})) {
    if (file.extension() == ".lock") {
      fs::remove(file);
    }
  }
  return lock;
}

}  // namespace

std::optional<fs::path> toolchain_checkout(const GitSource& source) {
  std::string name = source.url;
  std::ranges::replace_if(name, [](char c) { return contains("/:.@", {&c, 1}); }, '_');
  name += fmt::format("_{}", fmt::join(split(source.revision, "/"), "__"));
  const fs::path folder =
      fs::path(environment_variable("MOVE_HOME")
                   .value_or(environment_variable("HOME").value_or("") + "/.move")) /
      name;
  std::error_code absent;
  return fs::is_directory(folder, absent) ? std::optional(absolute_path(folder)) : std::nullopt;
}

PartialClone::PartialClone(GitSource source) : source_(std::move(source)) {
  const auto cache = store::cache_folder();
  if (!cache) {
    throw Error("there is nowhere to clone to: neither XDG_CACHE_HOME nor HOME is set");
  }
  folder_ =
      absolute_path(*cache / "git" / digest_parts({source_.url, source_.revision}).substr(0, 32));
  permit_reading(folder_);
}

fs::path PartialClone::receipt(const fs::path& subfolder) const {
  return folder_ / ".git/assay" / digest_bytes(subfolder.native());
}

bool PartialClone::has(const fs::path& subfolder) const {
  return fs::exists(receipt(subfolder)) &&
         read_file(receipt(subfolder)) == digest_of_package(folder_ / subfolder);
}

void PartialClone::refresh() const {
  const FileLock lock = lock_clone(folder_);
  if (fs::exists(receipt("/"))) {
    fetch_revision();
  }
}

/// git needs the network and the user's credentials, so it is not confined. Instead, nothing from
/// a manifest can be taken for an option, or name a transport that runs a command.
bool PartialClone::git(std::vector<std::string> arguments, bool must_succeed) const {
  arguments.insert(arguments.begin(), {"-C", folder_, "-c", "core.symlinks=false"});
  try {
    process::run_git(arguments, {{"GIT_TERMINAL_PROMPT", "0"},
                                 {"GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file"},
                                 {"GIT_DIR", folder_ / ".git"},
                                 {"GIT_WORK_TREE", folder_},
                                 {"GIT_INDEX_FILE", folder_ / ".git/index"}});
  } catch (const Error&) {
    if (must_succeed) {
      throw;
    }
    return false;
  }
  return true;
}

void PartialClone::start() const {
  fs::remove_all(folder_);
  fs::create_directories(folder_);
  permit_reading(folder_);
  git({"init", "--quiet", "--template="});
  git({"remote", "add", "--", "origin", source_.url});
  fetch_revision();
}

void PartialClone::fetch_revision() const {
  const std::vector<std::string> fetch{"fetch", "--quiet", "--filter=blob:none"};
  const auto with = [&](std::initializer_list<std::string> more) {
    std::vector<std::string> all = fetch;
    all.insert(all.end(), more);
    return all;
  };
  // A server does not give a commit by the start of its hash.
  const bool may_be_short =
      source_.revision.size() < 40 &&
      source_.revision.find_first_not_of("0123456789abcdef") == std::string::npos;
  const bool is_direct = git(with({"--depth=1", "--", "origin", source_.revision}), !may_be_short);
  if (!is_direct) {
    git(with({"origin"}));
  }
  git({"update-ref", "refs/assay/wanted",
       (is_direct ? "FETCH_HEAD" : source_.revision) + "^{commit}"});
  // Each package is checked out anew when it is next asked for.
  fs::remove_all(receipt("/").parent_path());
  fs::remove(folder_ / patterns_file);
  write_file(receipt("/"), "");
}

void PartialClone::add(const fs::path& subfolder) const {
  const FileLock lock = lock_clone(folder_);
  if (has(subfolder)) {
    return;
  }
  if (!fs::exists(receipt("/")) || fs::exists(receipt(subfolder))) {
    start();
  }
  std::string pattern = "/";
  for (const char character : subfolder == "." ? "" : subfolder.string() + '/') {
    pattern += contains("*?[\\", {&character, 1}) ? "\\" : "";
    pattern += character;
  }
  const fs::path patterns = folder_ / patterns_file;
  write_file(patterns, fmt::format("{0}{1}Move.toml\n{1}**/*.move\n",
                                   fs::exists(patterns) ? read_file(patterns) : "", pattern));
  git({"-c", "core.sparseCheckout=true", "read-tree", "--reset", "-u", "refs/assay/wanted"});
  replace_file(receipt(subfolder), digest_of_package(folder_ / subfolder));
}

}  // namespace assay::move
