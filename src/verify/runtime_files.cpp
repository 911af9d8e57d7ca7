#include "verify/runtime_files.h"

#include <array>
#include <ranges>

namespace assay::verify {
namespace {

struct RuntimeFile {
  std::string_view path;
  std::string_view text;

  std::string_view part() const { return path.substr(0, path.find('/')); }
  std::string_view name() const { return path.substr(path.find('/') + 1); }
};

constexpr std::array files{
#include "runtime_files.inc"
};

auto files_of(std::string_view part) {
  return files | std::views::filter([part](const RuntimeFile& file) {
           return file.part() == part || file.part() == "common";
         });
}

}  // namespace

void write_runtime_files(std::string_view part, const fs::path& folder) {
  for (const RuntimeFile& file : files_of(part)) {
    write_file(folder / file.name(), file.text);
  }
}

Digest digest_runtime_files(std::string_view part) {
  Digest digest;
  for (const RuntimeFile& file : files_of(part)) {
    digest = digest_parts({digest, file.path, file.text});
  }
  return digest;
}

}  // namespace assay::verify
