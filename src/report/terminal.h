#pragma once

#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include "report/finding.h"
#include "report/paths.h"

namespace assay::report {

enum class Tone : std::uint8_t {
  Plain,
  Strong,
  Faint,
  Good,
  Doubtful,
  Bad,
  Red,
  Amber,
  Yellow,
  Blue
};

/// Whether this stream is a terminal that can redraw a line and show colours.
bool is_capable_terminal(int descriptor);
/// That, unless NO_COLOR is set.
bool wants_colour(int descriptor);
/// With control characters spelled out, so that an audited file cannot drive the terminal.
std::string printable(std::string_view text);

class Terminal {
 public:
  Terminal(std::ostream& out, bool colour, PathStyle paths)
      : out_(out), colour_(colour), paths_(std::move(paths)) {}

  /// The text is made `printable`.
  Terminal& write(std::string_view text, Tone tone = Tone::Plain);
  void line(std::string_view text = {}, Tone tone = Tone::Plain);
  void finding(const Finding& finding);
  /// Lines of a unified diff.
  void diff(std::string_view text);

  std::string show(const fs::path& path) const { return paths_.show(path); }
  /// file:line:column, as far as they are known.
  std::string show(const Place& place) const;

 private:
  void indented(std::string_view text, std::string_view indent);
  void excerpt(const Place& place);

  std::ostream& out_;
  bool colour_;
  PathStyle paths_;
  std::optional<Source> last_source_;
};

}  // namespace assay::report
