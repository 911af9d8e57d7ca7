#include "lang/source/c/directives.h"

#include "base/text.h"

namespace assay::source {
namespace {

/// The length of the comment, literal or line splice with which `text` begins; otherwise 0.
std::size_t opaque_length(std::string_view text) {
  const auto through = [&](std::string_view end, std::size_t from) {
    const std::size_t at = text.find(end, from);
    return at == std::string_view::npos ? text.size() : at + end.size();
  };
  if (text.starts_with("/*")) {
    return through("*/", 2);
  }
  if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) {
    return through("\n", 1);
  }
  if (const std::size_t open = text.starts_with("R\"") ? text.substr(0, 20).find('(') : 0;
      open > 0 && open != std::string_view::npos && !contains(text.substr(2, open - 2), "\"")) {
    return through(fmt::format("){}\"", text.substr(2, open - 2)), open);
  }
  const bool is_comment = text.starts_with("//");
  if (!is_comment && text[0] != '"' && text[0] != '\'') {
    return 0;
  }
  std::size_t at = 1;
  while (at < text.size() && text[at] != '\n' && (is_comment || text[at] != text[0])) {
    at += text[at] != '\\' ? 1 : text.substr(at).starts_with("\\\r\n") ? 3 : 2;
  }
  const bool is_closed = at < text.size() && text[at] != '\n';
  // An unmatched apostrophe parts digits, or stands in prose.
  return is_closed ? at + 1 : text[0] == '\'' ? 0 : std::min(at, text.size());
}

/// Takes one logical line from `text`. Gives it only if it is a directive.
std::string take_line(std::string_view& text) {
  std::string line;
  bool is_code = false;
  while (!text.empty() && text[0] != '\n') {
    const std::size_t opaque = contains("/\\R\"'", text.substr(0, 1)) ? opaque_length(text) : 0;
    const std::string_view piece = text.substr(0, std::max<std::size_t>(opaque, 1));
    text.remove_prefix(piece.size());
    if (is_code || (opaque > 0 && piece[0] == '\\')) {
      continue;
    }
    const bool is_space = (opaque > 0 && piece[0] == '/') || trim(piece).empty();
    if (!line.empty() || piece == "#") {
      line += is_space ? " " : piece;
    } else {
      is_code = !is_space;
    }
  }
  text.remove_prefix(text.empty() ? 0 : 1);
  return line;
}

}  // namespace

std::vector<Directive> scan_directives(std::string_view text) {
  std::vector<Directive> directives;
  for (int number = 1; !text.empty();) {
    const std::string_view before = text;
    if (const std::string line = take_line(text); !line.empty()) {
      const std::string_view body = trim(std::string_view(line).substr(1));
      const auto* const end = std::ranges::find_if_not(body, is_name_byte);
      const auto indent = static_cast<int>(before.find_first_not_of(" \t"));
      directives.push_back({std::string(body.begin(), end),
                            std::string(trim({end, body.end()})),
                            {number, indent + 1}});
    }
    number +=
        static_cast<int>(std::ranges::count(before.substr(0, before.size() - text.size()), '\n'));
  }
  return directives;
}

}  // namespace assay::source
