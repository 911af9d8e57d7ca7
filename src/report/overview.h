#pragma once

#include <memory>
#include <optional>

#include "report/document.h"

namespace assay::report {

/// Shows any document on one screen: the first findings that fail it, and a line for each piece of
/// evidence. `root` is what its paths are relative to. `shows_all` prints every finding, and every
/// line.
std::unique_ptr<Report> make_overview(Document document, const fs::path& root,
                                      std::string illustration, bool shows_all,
                                      std::optional<FailOn> fail_on = {});

}  // namespace assay::report
