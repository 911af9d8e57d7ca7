// Agda's output only explains a failure. A file can print what it likes, so no text is ever
// taken for a success.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace assay::verify::agda {

struct Message {
  Place place;
  std::string text;

  /// An unsolved meta or constraint, which `--allow-unsolved-metas` would let pass.
  bool is_unsolved() const;
  bool is_missing_definition() const;
  /// `--safe` objects to something in the module itself.
  bool is_unsafe_feature() const;
};

/// Warnings and errors alike, in order: Agda 2.6 does not mark which is which.
std::vector<Message> read_messages(std::string_view output);

/// The options that the messages say `--safe` refuses, by their full names.
std::vector<std::string> refused_options(const std::vector<Message>& messages);

}  // namespace assay::verify::agda
