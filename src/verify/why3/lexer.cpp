#include "verify/why3/lexer.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <utility>

namespace assay::verify::why3 {
namespace {

/// Comments nest, and `(*)` is the name of an operator even within one.
std::size_t comment_size(std::string_view text) {
  std::size_t size = 2;
  for (std::size_t depth = 1; depth > 0 && size < text.size();) {
    const std::string_view rest = text.substr(size);
    if (rest.starts_with("(*)")) {
      size += 3;
    } else if (rest.starts_with("(*") || rest.starts_with("*)")) {
      depth = rest.front() == '(' ? depth + 1 : depth - 1;
      size += 2;
    } else {
      ++size;
    }
  }
  return size;
}

Token token_at(std::string_view text) {
  static const RE2 word(R"([A-Za-z_'][\w']*)", RE2::Latin1);
  static const RE2 symbol(R"([-+*/\\%=<>~!$&?@^.:|#]+'*)", RE2::Latin1);
  static const RE2 attribute(R"(\[@[^\]\n]*\])", RE2::Latin1);
  static const RE2 location(R"(\[#(?:#[ \t\r]*(?:"[^"\r\n]*")?|[ \t\r]*"[^"\r\n]*")[ \t\r\d]+\])",
                            RE2::Latin1);
  static const RE2 other(R"(0[xX][[:xdigit:]][[:xdigit:]_]*(?:\.[[:xdigit:]]*)?(?:[pP][-+]?\d+)?|)"
                         R"(0[oO][0-7][0-7_]*|0[bB][01][01_]*|\d[\d_]*(?:\.\d*)?(?:[eE][-+]?\d+)?|)"
                         R"((?s:"(?:[^"\\]|\\.)*"?|\]'*))",
                         RE2::Latin1);
  static const std::array<std::pair<const RE2*, Token::Kind>, 5> rules{{
      {&word, Token::Kind::Word},
      {&symbol, Token::Kind::Operator},
      {&attribute, Token::Kind::Attribute},
      {&location, Token::Kind::Location},
      {&other, Token::Kind::Other},
  }};
  for (const auto& [pattern, kind] : rules) {
    if (re2::StringPiece rest(text); RE2::Consume(&rest, *pattern)) {
      return {.kind = kind, .text = text.substr(0, text.size() - rest.size())};
    }
  }
  return {.kind = Token::Kind::Other, .text = text.substr(0, 1)};
}

}  // namespace

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  while (!text.empty()) {
    std::size_t size = 1;
    if (text.starts_with("(*") && !text.starts_with("(*)")) {
      size = comment_size(text);
    } else if (static_cast<unsigned char>(text.front()) > ' ') {
      size = tokens.emplace_back(token_at(text)).text.size();
    }
    text.remove_prefix(size);
  }
  return tokens;
}

std::string without_locations(std::string text) {
  for (const Token& token : tokens_of(text)) {
    if (token.kind == Token::Kind::Location) {
      std::string blank = token.text.starts_with("[##") ? "" : "[@_]";
      blank.resize(token.text.size(), ' ');
      std::ranges::copy(blank, text.begin() + (token.text.data() - text.data()));
    }
  }
  return text;
}

}  // namespace assay::verify::why3
