// Scripts that run a suite's statements, unchanged, as numbered tests.
#pragma once

#include "port/script/suite.h"

namespace assay::port {

/// Starts the second line of every run_test.sh that assay writes.
inline constexpr std::string_view generated_mark = "# Written by `assay port reformat`";

/// For assay's own runs: see runtime/port/journal.sh.
std::string as_journal(const Suite& suite);

/// `program` is as seen from the folder of run_test.sh.
std::string as_run_test(const Suite& suite, const fs::path& program);

}  // namespace assay::port
