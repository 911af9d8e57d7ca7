#include "verify/metamath/transcript.h"

#include <re2/re2.h>

#include <span>

#include "base/text.h"

namespace assay::verify::metamath {
namespace {

using Lines = std::span<const std::string_view>;

bool is_error(std::string_view line) {
  static const RE2 line_ends(
      R"(\?Warning: the (last line in file ".*" is incomplete|file ".*" has carriage-returns)\..*)");
  return line.starts_with('?') && !RE2::FullMatch(line, line_ends);
}

bool is_marker(std::string_view line) {
  return trim(line).starts_with('^') && line.find_first_not_of(" ^") == std::string_view::npos;
}

/// An error is a heading, then mostly a source line and a marker under it, then a message.
/// Returns how many lines that took.
std::size_t read_error(Lines lines, Complaint& error) {
  static const RE2 heading(
      R"re(\?Error(?: on line (\d+) of file "(.*?)")?(?: at statement \d+(?:, label "(\S*)")?.*)?:)re");
  std::string line;
  if (!RE2::FullMatch(trim(lines[0]), heading, &line, &error.file, &error.label)) {
    error.message = trim(lines[0].substr(1));
    return 1;
  }
  error.line = static_cast<int>(parse_integer(line).value_or(0));
  std::size_t message = 1;
  if (lines.size() > 2 && is_marker(lines[2])) {
    error.column = error.line > 0 ? static_cast<int>(lines[2].find('^')) + 1 : 0;
    message = 3;
  }
  if (message < lines.size()) {
    error.message = trim(lines[message]);
  }
  return message + 1;
}

std::vector<Complaint> read_errors(Lines lines) {
  std::vector<Complaint> errors;
  for (std::size_t index = 0; index < lines.size();) {
    index += is_error(lines[index]) ? read_error(lines.subspan(index), errors.emplace_back()) : 1;
  }
  return errors;
}

/// No label holds `>` or `:`, so none can pass for a prompt or for the warning.
void read_evidence(Lines lines, Transcript& transcript) {
  static const RE2 census(R"(The source has \d+ statements?; (\d+) are \$a and (\d+) are \$p\.)");
  constexpr std::string_view warning = "Warning: The following $p statement(s) were not proved:";
  std::size_t axioms = 0;
  std::size_t theorems = 0;
  std::vector<std::string_view>* labels = nullptr;
  for (std::string_view line : lines) {
    if (line.starts_with("MM> ")) {
      labels = line.starts_with("MM> verify proof") ? &transcript.checked : nullptr;
      transcript.reached_exit = line == "MM> exit";
    } else if (labels != nullptr) {
      if (line.starts_with(warning)) {
        labels = &transcript.unproved;
        line.remove_prefix(warning.size());
      }
      const auto words = split(line, " ,");
      labels->insert(labels->end(), words.begin(), words.end());
    } else if (line.starts_with("No errors were found.")) {
      transcript.assertions = axioms + theorems;
    } else {
      RE2::FullMatch(line, census, &axioms, &theorems);
    }
  }
}

}  // namespace

Transcript parse_transcript(std::string_view output) {
  const std::vector<std::string_view> lines = split_lines(output);
  Transcript transcript;
  transcript.errors = read_errors(lines);
  if (transcript.errors.empty()) {
    read_evidence(lines, transcript);
  }
  return transcript;
}

}  // namespace assay::verify::metamath
