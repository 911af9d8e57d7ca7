// move-mutator's folder: a whole source file for each mutant, report.json and report.txt.
#pragma once

#include "mutate/subject.h"

namespace assay::mutate {

/// Replaces what an earlier call wrote there, and throws rather than touch any other file.
void write_mutant_files(const fs::path& folder, std::span<const Mutant> mutants,
                        const fs::path& root, bool may_replace);

/// Throws if the folder is faulty, or its mutants were made from other text than the subject's.
std::vector<Mutant> read_mutant_files(const fs::path& folder, const Subject& subject);

/// With the two header lines that move-mutator gives it.
std::string diff_of(const Mutant& mutant);

}  // namespace assay::mutate
