#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/diagnostic.h"

namespace assay::move {

// clang-format off
enum class Token : std::uint8_t {
  End, Invalid, Unclosed, Identifier, Number, ByteString, Label,
  // From here on, in the order of `spellings`. A mark comes before those that begin it.
  Iff, Implies, ShiftLeftEqual, ShiftRightEqual,
  ColonColon, DotDot, Arrow, EqualEqual, NotEqual, LessEqual, GreaterEqual, ShiftLeft, ShiftRight,
  AmpAmp, PipePipe, PlusEqual, MinusEqual, StarEqual, SlashEqual, PercentEqual, AmpEqual, PipeEqual,
  CaretEqual,
  LeftParen, RightParen, LeftBrace, RightBrace, LeftBracket, RightBracket, Comma, Semicolon, Colon,
  Dot, Equal, Bang, Less, Greater, Amp, Pipe, Plus, Minus, Star, Slash, Percent, Caret, At, Hash,
  Abort, Acquires, As, Break, Const, Continue, Copy, Else, False, Friend, Fun, If, Inline,
  Invariant, Let, Loop, Module, Move, Native, Public, Return, Script, Spec, Struct, True, Use, While,
};
// clang-format on

/// Empty for tokens that have many.
std::string_view spelling_of(Token token);

struct Lexeme {
  Token token = Token::End;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// The first token at or after `offset`.
Lexeme lex(std::string_view text, std::uint32_t offset);
/// Just past the brace that closes the one at `offset`.
std::optional<std::uint32_t> end_of_braces(std::string_view text, std::uint32_t offset);
bool is_identifier(std::string_view text);

}  // namespace assay::move
