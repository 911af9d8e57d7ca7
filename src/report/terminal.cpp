#include "report/terminal.h"

#include <unistd.h>

#include <array>
#include <boost/locale/utf.hpp>

#include "base/error.h"
#include "base/text.h"

namespace assay::report {
namespace {

constexpr std::size_t widest_excerpt = 160;
constexpr std::size_t most_evidence_lines = 60;

Tone tone_of(Level level) {
  constexpr std::array tones{Tone::Strong, Tone::Doubtful, Tone::Bad};
  return tones.at(static_cast<std::size_t>(level));
}

/// C1 controls, and the marks that reorder or break lines.
bool is_control(char32_t character) {
  return (character >= 0x80 && character < 0xA0) || (character >= 0x2028 && character <= 0x202E) ||
         (character >= 0x2066 && character <= 0x2069);
}

}  // namespace

bool is_capable_terminal(int descriptor) {
  return isatty(descriptor) == 1 && environment_variable("TERM").value_or("dumb") != "dumb";
}

bool wants_colour(int descriptor) {
  return is_capable_terminal(descriptor) && !environment_variable("NO_COLOR");
}

std::string printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string safe;
  while (!text.empty()) {
    const auto* end = text.begin();
    const utf::code_point character = utf::utf_traits<char>::decode(end, text.end());
    std::string_view bytes(text.begin(), end);
    if (character == '\t') {
      safe += ' ';
    } else if (character < 0x20 || character == 0x7F || !utf::is_valid_codepoint(character)) {
      bytes = bytes.substr(0, 1);
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes[0]));
    } else if (is_control(character)) {
      safe += fmt::format("\\u{:04x}", character);
    } else {
      safe += bytes;
    }
    text.remove_prefix(bytes.size());
  }
  return safe;
}

Terminal& Terminal::write(std::string_view text, Tone tone) {
  constexpr std::array codes{"", "1", "2", "32", "1;33", "1;31", "31", "33", "93", "34"};
  if (colour_ && tone != Tone::Plain) {
    out_ << "\x1b[" << codes.at(static_cast<std::size_t>(tone)) << 'm' << printable(text)
         << "\x1b[0m";
  } else {
    out_ << printable(text);
  }
  return *this;
}

void Terminal::line(std::string_view text, Tone tone) {
  write(text, tone);
  out_ << '\n';
}

std::string Terminal::show(const Place& place) const {
  std::string text = paths_.show(place.file);
  if (place.line > 0) {
    text += fmt::format(":{}", place.line);
    if (place.column > 0) {
      text += fmt::format(":{}", place.column);
    }
  }
  return text;
}

void Terminal::indented(std::string_view text, std::string_view indent) {
  for (const std::string_view part : split_lines(text)) {
    write(indent).line(part);
  }
}

void Terminal::excerpt(const Place& place) {
  if (place.line < 1) {
    return;
  }
  if (!last_source_ || last_source_->file() != place.file) {
    try {
      last_source_.emplace(fs::path(place.file));
    } catch (const Error&) {
      return;  // The finding stands without its line.
    }
  }
  const std::string text = shorten(last_source_->line(place.line), widest_excerpt);
  if (trim(text).empty()) {
    return;
  }
  write(fmt::format("{:>6} | ", place.line), Tone::Faint).line(text);
  if (place.column > 0 && static_cast<std::size_t>(place.column) <= text.size()) {
    write("       | ", Tone::Faint).line(std::string(place.column - 1, ' ') + '^', Tone::Strong);
  }
}

void Terminal::diff(std::string_view text) {
  for (const std::string_view part : split_lines(text)) {
    const bool is_header =
        part.starts_with("--- ") || part.starts_with("+++ ") || part.starts_with("@@");
    line(part, is_header               ? Tone::Faint
               : part.starts_with('-') ? Tone::Bad
               : part.starts_with('+') ? Tone::Good
                                       : Tone::Plain);
  }
}

void Terminal::finding(const Finding& finding) {
  if (!finding.place.file.empty()) {
    write(show(finding.place) + ": ", Tone::Strong);
  }
  const std::string_view message = finding.message;
  const std::size_t first_line = std::min(message.find_first_of("\r\n"), message.size());
  write(fmt::format("{}: ", name_of(finding.level)), tone_of(finding.level))
      .write(message.substr(0, first_line))
      .line(fmt::format(" [{}]", finding.rule), Tone::Faint);
  indented(trim(message.substr(first_line)), "    ");
  if (finding.level != Level::Note) {
    excerpt(finding.place);
  }
  std::size_t shown = 0;
  for (const Evidence& evidence : finding.evidence) {
    if (++shown > most_evidence_lines) {
      line(fmt::format("    and {} more; --json has all", finding.evidence.size() - shown + 1));
      break;
    }
    if (evidence.place.file.empty()) {
      indented(evidence.text, "    ");
    } else {
      write("    ").write(evidence.text).line("  " + show(evidence.place), Tone::Faint);
    }
  }
  if (!finding.next_step.empty()) {
    write("    next: ", Tone::Faint).line(finding.next_step);
  }
}

}  // namespace assay::report
