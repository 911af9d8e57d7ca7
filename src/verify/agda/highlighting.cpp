#include "verify/agda/highlighting.h"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "verify/agda/code.h"

namespace assay::verify::agda {
namespace {

std::size_t count_characters(std::string_view escaped) {
  std::size_t count = 0;
  bool in_entity = false;
  for (const char byte : escaped) {
    count += !in_entity && starts_character(byte) ? 1U : 0U;
    in_entity = byte == '&' || (in_entity && byte != ';');
  }
  return count;
}

std::string decode_address(std::string_view address) {
  constexpr int hexadecimal = 16;
  std::string text;
  for (std::size_t at = 0; at < address.size(); ++at) {
    auto byte = static_cast<unsigned char>(address[at]);
    if (byte == '%' && at + 2 < address.size()) {
      const std::string_view digits = address.substr(at + 1, 2);
      std::from_chars(digits.begin(), digits.end(), byte, hexadecimal);
      at += 2;
    }
    text += static_cast<char>(byte);
  }
  return text;
}

bool is_prose(const Span& span) { return span.has_class({"Comment", "Background", "Markup"}); }

}  // namespace

bool Span::has_class(std::initializer_list<std::string_view> wanted) const {
  const std::vector<std::string_view> own = split(classes);
  return std::ranges::find_first_of(own, wanted) != own.end();
}

Highlighting::Highlighting(std::string_view html) {
  static const RE2 anchor(
      R"re(<a id="(\d+)"(?: href="([^"#]*)\.html(?:#(\d+))?")? class="([^"]*)">([^<]+)</a>)re");
  re2::StringPiece rest(html.data(), html.size());
  Span span;
  for (std::string address, target, text;
       RE2::FindAndConsume(&rest, anchor, &span.start, &address, &target, &span.classes, &text);) {
    span.end = span.start + count_characters(text);
    span.module = decode_address(address);
    span.target = static_cast<std::size_t>(parse_integer(target).value_or(0));
    if (!trim(text).empty()) {
      spans_.push_back(span);
    }
  }
}

const Span* Highlighting::at(std::size_t position) const {
  const auto span = std::ranges::upper_bound(spans_, position, {}, &Span::end);
  return span != spans_.end() && span->start <= position ? &*span : nullptr;
}

std::span<const Span> Highlighting::between(std::size_t start, std::size_t end) const {
  return {std::ranges::lower_bound(spans_, start, {}, &Span::start),
          std::ranges::lower_bound(spans_, end, {}, &Span::start)};
}

bool Highlighting::agrees_with(std::span<const Token> tokens) const {
  const auto meets_token = [&](const Span& span) {
    const auto token = std::ranges::upper_bound(tokens, span.start, {}, &Token::end);
    if (is_prose(span)) {
      return true;
    }
    if (token == tokens.end() || token->start >= span.end) {
      return false;
    }
    // A keyword inside what we took for a literal or a hole would go unseen.
    return !span.has_class({"Keyword"}) || token->kind == Token::Kind::Word ||
           token->kind == Token::Kind::Pragma;
  };
  const auto is_code = [&](const Token& token) {
    const Span* span = at(token.start);
    return span == nullptr || !is_prose(*span);
  };
  return std::ranges::all_of(spans_, meets_token) && std::ranges::all_of(tokens, is_code);
}

}  // namespace assay::verify::agda
