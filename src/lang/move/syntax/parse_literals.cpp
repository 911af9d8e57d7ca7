#include <charconv>

#include "lang/move/syntax/parser.h"

namespace assay::move {
namespace {

std::optional<char> hexadecimal_byte(std::string_view digits) {
  unsigned char byte = 0;
  const char* end = digits.data() + digits.size();
  const bool valid =
      digits.size() == 2 && std::from_chars(digits.begin(), end, byte, 16).ptr == end;
  return valid ? std::optional(static_cast<char>(byte)) : std::nullopt;
}

Span part_of(Span whole, std::size_t offset, std::size_t size) {
  const auto begin = static_cast<std::uint32_t>(whole.begin + offset);
  return {whole.source, begin, std::min(static_cast<std::uint32_t>(begin + size), whole.end)};
}

}  // namespace

// literal = number | "true" | "false" | "@" (number | name) | byte_string
Expr* Parser::literal() {
  const Span start = here();
  if (at(Token::Number)) {
    return number(start, false);
  }
  if (at(Token::ByteString)) {
    return byte_string();
  }
  if (at(Token::True) || at(Token::False)) {
    const Integer truth = Integer::of(at(Token::True) ? 1 : 0);
    Expr* result = make(Expr::Kind::Boolean, take());
    result->number = arena_.add(truth);
    return result;
  }
  if (!accept(Token::At)) {
    unexpected("an expression");
  }
  const Span address = address_or_name("an address after `@`");
  Expr* result = make(Expr::Kind::Address, start);
  result->name = address;
  return result;
}

Expr* Parser::number(Span start, bool negative) {
  const Span token = take();
  const std::string_view written = token.text();
  const std::size_t suffix = std::min(written.find_first_of("ui"), written.size());
  const std::optional<Integer> value = parse_number(written.substr(0, suffix));
  Expr* result = make(Expr::Kind::Number, start);
  result->width = width_named(written.substr(suffix));
  if (!value || (suffix < written.size() && !result->width)) {
    fail(token, "this is not a number of at most 256 bits, with an optional suffix such as `u64`");
  }
  if (negative || (result->width && is_signed(*result->width))) {
    require(Version::V2_3, result->span, "signed integers");
  }
  result->number = arena_.add(negative ? value->negated() : *value);
  return result;
}

Expr* Parser::byte_string() {
  const Span token = take();
  const Span quoted{token.source, token.begin + 2, token.end - 1};
  const std::string bytes =
      token.text().starts_with('b') ? decode_text(quoted) : decode_hexadecimal(quoted);
  Expr* result = make(Expr::Kind::Bytes, token);
  const std::span<char> kept = arena_.copy(bytes);
  result->bytes = {kept.data(), kept.size()};
  return result;
}

std::string Parser::decode_text(Span quoted) {
  constexpr std::string_view escapes = "nrt0\\\"";
  constexpr std::string_view meanings{"\n\r\t\0\\\"", escapes.size()};
  const std::string_view written = quoted.text();
  std::string bytes;
  for (std::size_t at = 0; at < written.size(); ++at) {
    const auto character = static_cast<unsigned char>(written[at]);
    if (written.substr(at).starts_with("\r\n")) {
      continue;  // A string of several lines is the same however the file was saved.
    }
    if (character > '~' || (character < ' ' && character != '\n' && character != '\t')) {
      fail(part_of(quoted, at, 1),
           R"(a byte string holds printable ASCII; write other bytes as in \xC3\xA9)");
    }
    if (character != '\\') {
      bytes += written[at];
    } else if (const std::size_t escape = escapes.find(written[at + 1]); escape < escapes.size()) {
      bytes += meanings[escape];
      ++at;
    } else if (const auto byte = hexadecimal_byte(written.substr(at + 2, 2));
               byte && written[at + 1] == 'x') {
      bytes += *byte;
      at += 3;
    } else {
      fail(part_of(quoted, at, 2), R"(the escapes are \n, \r, \t, \0, \\, \" and \xHH)");
    }
  }
  return bytes;
}

std::string Parser::decode_hexadecimal(Span quoted) {
  std::string bytes;
  for (std::size_t at = 0; at < quoted.text().size(); at += 2) {
    const auto byte = hexadecimal_byte(quoted.text().substr(at, 2));
    if (!byte) {
      fail(part_of(quoted, at, 2), "expected a pair of hexadecimal digits");
    }
    bytes += *byte;
  }
  return bytes;
}

}  // namespace assay::move
