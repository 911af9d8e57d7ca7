// Text that should be P and may not be, as tokens that can be edited.
#pragma once

#include <string>

#include "lang/p/syntax/lexer.h"

namespace assay::mine {

class Tokens {
 public:
  explicit Tokens(std::string text);
  Tokens(const Tokens&) = delete;
  Tokens& operator=(const Tokens&) = delete;
  ~Tokens() = default;

  std::size_t size() const { return tokens_.size() - 1; }
  /// Empty outside the text.
  std::string_view operator[](std::size_t at) const { return token(at).span.text(); }
  bool is(std::size_t at, p::Token::Kind kind) const { return token(at).kind == kind; }
  bool is_name(std::size_t at) const { return is(at, p::Token::Kind::Identifier); }
  bool is_among(std::size_t at, std::initializer_list<std::string_view> words) const;
  /// Whether these come next, with no space between them.
  bool spells(std::size_t at, std::initializer_list<std::string_view> words) const;
  Place place(std::size_t at) const { return token(at).span.place(); }
  /// The other bracket of its pair; `size()` if there is none.
  std::size_t partner(std::size_t at) const { return at < size() ? partners_[at] : size(); }
  /// The next of `words` that is in no inner brackets, or else the bracket that closes around.
  std::size_t find(std::size_t from, std::initializer_list<std::string_view> words) const;

  /// From `first` to before `end`, as written, or with single spaces.
  std::string_view text(std::size_t first, std::size_t end) const;
  std::string in_one_line(std::size_t first, std::size_t end) const;

  // Edits may not overlap, and keep the lines' numbers.
  void replace(std::size_t first, std::size_t end, std::string text);
  void insert_before(std::size_t at, std::string text) { replace(at, at, std::move(text)); }
  void insert_after(std::size_t at, std::string text);
  bool is_edited() const { return !edits_.empty(); }
  std::string edited() const;

 private:
  struct Edit {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
  };

  const p::Token& token(std::size_t at) const { return tokens_[std::min(at, size())]; }

  Source source_;
  std::vector<p::Token> tokens_;
  std::vector<std::size_t> partners_;
  std::vector<Edit> edits_;
};

}  // namespace assay::mine
