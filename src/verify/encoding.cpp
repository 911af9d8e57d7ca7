#include "verify/encoding.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace assay::verify {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::size_t head_bytes = 4096;

void explain_rejection(const Source& source, Problem& error) {
  const std::string_view text = source.text();
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    error.next_step = "the file is saved as UTF-16, which provers do not read; save it as UTF-8";
  } else if (text.starts_with(byte_order_mark) && error.place.line <= 1) {
    error.next_step = "the file begins with a byte order mark (BOM); save it without one";
  } else if (error.next_step.empty() && contains(source.line(error.place.line), no_break_space)) {
    error.next_step = "the line has a no-break space (U+00A0); try a plain space in its place";
  }
}

bool has_only_carriage_returns(const fs::path& file) {
  const std::string head = read_head(file, head_bytes);
  return contains(trim(head), "\r") && !contains(head, "\n");
}

}  // namespace

void explain_encoding(const fs::path& file, Checked& checked) {
  const auto error = std::ranges::find(checked.problems, Verdict::Rejected, &Problem::verdict);
  try {
    if (error != checked.problems.end()) {
      explain_rejection(Source(error->place.file.empty() ? file : fs::path(error->place.file)),
                        *error);
    } else if (checked.claims.empty() && has_only_carriage_returns(file)) {
      checked.problems.push_back(
          {.verdict = Verdict::Proved,
           .rule = "line-ends",
           .message = "its lines end with CR alone, so a comment may run to the end of the file",
           .next_step = "save the file with LF or CRLF"});
    }
  } catch (const Error&) {
    return;  // The result stands without its explanation.
  }
}

}  // namespace assay::verify
