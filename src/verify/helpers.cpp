// The shelf of programs that are built to run inside a prover.
#include <algorithm>
#include <system_error>

#include "base/error.h"
#include "base/fence.h"
#include "base/text.h"
#include "process/overhearing.h"
#include "verify/context.h"

namespace assay::verify {
namespace {

process::Scratch make_scratch() { return {}; }

/// Lists a helper's files with their digests. Verdicts rest on a helper, so none is used damaged.
constexpr const char* seal_name = "seal";

void seal(const fs::path& folder) {
  std::string list;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) {
      list += digest_file(entry) + ' ' + entry.path().lexically_relative(folder).native() + '\n';
    }
  }
  write_file(folder / seal_name, list + digest_bytes(list));
}

bool is_intact(const fs::path& folder, const std::function<Digest(const fs::path&)>& digest_of) {
  try {
    const std::string text = read_file(folder / seal_name);
    const std::string list = text.substr(0, text.rfind('\n') + 1);
    return text == list + digest_bytes(list) &&
           std::ranges::all_of(split(list, "\n"), [&](std::string_view line) {
             const std::size_t gap = line.find(' ');
             return digest_of(folder / line.substr(gap + 1)) == line.substr(0, gap);
           });
  } catch (const Error&) {
    return false;
  }
}

/// Scratch may lie on another file system, and the folder must appear whole or not at all.
bool shelve(const fs::path& built, const fs::path& folder) {
  const fs::path partial = folder.string() + ".partial";
  try {
    fs::remove_all(partial);
    fs::copy(built, partial, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    fs::remove_all(folder);
    fs::rename(partial, folder);
    return true;
  } catch (const fs::filesystem_error&) {
    std::error_code unwritable;
    fs::remove_all(partial, unwritable);
    return false;
  }
}

}  // namespace

fs::path Context::helper_shelf() {
  if (const auto cache = store::cache_folder()) {
    std::error_code unwritable;
    fs::create_directories(*cache / "helpers", unwritable);
    if (!unwritable) {
      permit_reading(*cache / "helpers");
      return fs::canonical(*cache / "helpers");
    }
  }
  return spare_shelf_.get(make_scratch).path();
}

fs::path Context::helper(std::string_view key, const std::function<void(const fs::path&)>& build) {
  const std::string name = digest_bytes(key).substr(0, 32);
  return fact(name).get([&]() -> std::string {
    const fs::path folder = helper_shelf() / name;
    if (is_intact(folder, [&](const fs::path& file) { return store_.fingerprint(file); })) {
      return folder;
    }
    const FileLock lock(folder.string() + ".lock");
    if (is_intact(folder, digest_file)) {
      return folder;
    }
    const process::Scratch scratch;
    const process::Overhearing::Aside aside;
    build(scratch.path());
    seal(scratch.path());
    if (shelve(scratch.path(), folder)) {
      return folder;
    }
    const fs::path spare = spare_shelf_.get(make_scratch).path() / name;
    fs::rename(scratch.path(), spare);
    return spare;
  });
}

}  // namespace assay::verify
