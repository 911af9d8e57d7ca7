// metamath always exits 0, and quotes the database in its errors. So a run counts only if it
// printed no error at all, and its account of the database is exactly ours.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::verify::metamath {

struct Complaint {
  /// As metamath was given it; empty if it names none.
  std::string file;
  int line = 0;
  int column = 0;
  std::string label;
  std::string message;
};

/// What a session of `read`, `verify proof FIRST~LAST` and `exit` printed.
struct Transcript {
  std::vector<Complaint> errors;
  /// How many `$a` and `$p` it counted, once it has said that it read them without error.
  std::optional<std::size_t> assertions;
  /// The theorems that it went through, in order.
  std::vector<std::string_view> checked;
  /// Those of them with a `?`.
  std::vector<std::string_view> unproved;
  bool reached_exit = false;
};

Transcript parse_transcript(std::string_view output);

}  // namespace assay::verify::metamath
