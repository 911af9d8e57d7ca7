#pragma once

#include <string>
#include <vector>

#include "report/document.h"

namespace assay::report {

/// One piece of evidence, such as a project's proofs or a package's tests, in a line.
struct Appraisal {
  std::string job;
  std::string path;
  std::string claims;
  std::string worth;
  std::string next_step;
  /// Of its worst finding, but never a note if a proof or test of it did not pass.
  Level level = Level::Note;
};

/// The worst first.
std::vector<Appraisal> appraise(const Document& document);

/// Whether findings of this rule tell what was let pass, which no summary may leave out.
bool must_be_said(std::string_view rule);

}  // namespace assay::report
