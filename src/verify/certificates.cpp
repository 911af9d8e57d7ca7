#include "verify/certificates.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/digest.h"
#include "base/error.h"
#include "process/scratch.h"
#include "verify/languages.h"

namespace assay::verify {
namespace {

/// Leaves room for the digest within the 255 bytes of a file's name.
constexpr std::size_t longest_source_name = 160;
constexpr std::array<std::string_view, 3> proof_objects{".vo", ".olean", ".agdai"};

}  // namespace

void require_certificates_usable(std::span<const ProofFile> files, const Options& options) {
  if (!options.certificate.empty() && (files.size() > 1 || files[0].language->name != "dimacs")) {
    throw Error("--certificate goes with just one file, which must be DIMACS");
  }
  if (!options.certificates.empty()) {
    std::error_code error;
    fs::create_directories(options.certificates, error);
    if (error || access(options.certificates.c_str(), W_OK) != 0) {
      throw Error("cannot keep certificates in {}: {}", options.certificates.string(),
                  error ? error.message() : system_error_text());
    }
  }
}

void keep_file(const Options& options, const fs::path& source, std::string_view kind,
               const fs::path& file, Checked& checked) {
  if (options.certificates.empty()) {
    return;
  }
  const std::string name = source.filename();
  Certificate kept{.kind = std::string(kind), .sha256 = digest_file(file)};
  kept.file =
      options.certificates /
      fmt::format("{}.{}.{}", name.size() > longest_source_name ? "file" : name, kept.sha256, kind);
  if (!is_intact(kept)) {
    // It may be too large to hold in memory, as `replace_file` would.
    const fs::path partial = fmt::format("{}.{}.partial", kept.file, gettid());
    if (std::error_code fault;
        !fs::copy_file(file, partial, fs::copy_options::overwrite_existing, fault)) {
      unlink(partial.c_str());
      throw Error("cannot write {}: {}", kept.file, fault.message());
    }
    fs::rename(partial, kept.file);
  }
  checked.certificates.push_back(std::move(kept));
}

void keep_text(const Options& options, const fs::path& source, std::string_view kind,
               std::string_view text, Checked& checked) {
  if (!options.certificates.empty()) {
    const process::Scratch scratch;
    write_file(scratch.path() / kind, text);
    keep_file(options, source, kind, scratch.path() / kind, checked);
  }
}

void keep_proof_objects(const Options& options, const fs::path& source,
                        std::span<const fs::path> artefacts, Checked& checked) {
  for (const fs::path& file : artefacts) {
    const std::string extension = file.extension();
    if (std::ranges::count(proof_objects, extension) > 0 && fs::is_regular_file(file)) {
      keep_file(options, source, extension.substr(1), file, checked);
    }
  }
}

bool is_intact(const Certificate& certificate) {
  std::error_code absent;
  return fs::is_regular_file(certificate.file, absent) &&
         digest_file(certificate.file) == certificate.sha256;
}

}  // namespace assay::verify
