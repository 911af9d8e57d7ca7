#pragma once

#include <set>

#include "base/parallel.h"
#include "mutate/options.h"
#include "mutate/subject.h"

namespace assay::mutate {

/// Whether `module::function` is among those named, bare or in full. An empty list names all.
bool is_named(std::string_view function, std::span<const std::string> modules,
              std::span<const std::string> functions);

/// Throws on the first of `wanted` that is not `known`, and suggests the nearest that is.
void require_known(std::string_view noun, std::span<const std::string> wanted,
                   std::span<const std::string_view> known);
/// The same, for the modules and functions among these `module::function` names.
void require_known(std::span<const std::string> modules, std::span<const std::string> functions,
                   const std::set<std::string>& names);

/// Drops a share, chosen by the seed.
void downsample(std::vector<Mutant>& mutants, const Subject& subject, unsigned percent,
                std::uint64_t seed);

/// Without duplicates, in the order of the source, and not yet downsampled.
std::vector<Mutant> select_mutants(const Subject& subject, const Options& options,
                                   Workers& workers);

}  // namespace assay::mutate
