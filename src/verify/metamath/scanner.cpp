#include "verify/metamath/scanner.h"

#include <utility>
#include <vector>

#include "base/error.h"

namespace assay::verify::metamath {
namespace {

/// The length of `Begin $[ file $]`.
constexpr std::size_t markup_words = 4;

bool is_space(int byte) {
  return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r' || byte == '\f';
}

bool is_printable(int byte) { return byte > ' ' && byte <= '~'; }

void fail(Token& token, std::string message) {
  token.kind = Token::Kind::Fault;
  token.text = std::move(message);
}

}  // namespace

Scanner::Scanner(const fs::path& path) {
  if (file_.open(path, std::ios::in | std::ios::binary) == nullptr) {
    throw Error("cannot read {}: {}", path.string(), system_error_text());
  }
}

const Token& Scanner::next() {
  while (read_word(token_)) {
    if (token_.text == "$[") {
      read_include();
      break;
    }
    if (token_.text != "$(" || read_comment()) {
      break;
    }
  }
  return token_;
}

bool Scanner::read_word(Token& token) {
  int byte = file_.sgetc();
  for (; is_space(byte); byte = file_.snextc()) {
    const bool ends_line = byte == '\r' || (byte == '\n' && !after_carriage_return_);
    line_ += ends_line ? 1 : 0;
    column_ = byte == '\r' || byte == '\n' ? 1 : column_ + 1;
    after_carriage_return_ = byte == '\r';
  }
  after_carriage_return_ = false;
  token.text.clear();
  token.line = line_;
  token.column = column_;
  for (; is_printable(byte); byte = file_.snextc()) {
    token.text.push_back(static_cast<char>(byte));
    ++column_;
  }
  if (byte != std::filebuf::traits_type::eof() && !is_space(byte)) {
    token.column = column_;
    fail(token,
         fmt::format("byte 0x{:02X} is not printable ASCII, which is all that Metamath allows",
                     byte));
    return false;
  }
  token.kind = token.text.empty() ? Token::Kind::End : Token::Kind::Word;
  return token.kind == Token::Kind::Word;
}

bool Scanner::read_comment() {
  std::vector<std::string> words;
  Token word;
  while (read_word(word) && word.text != "$)") {
    if (word.text.find("$)") != std::string::npos) {
      token_ = word;
      fail(token_, "`$)` needs white space on both sides");
      return true;
    }
    if (words.size() <= markup_words) {
      words.push_back(word.text);
    }
  }
  if (word.kind == Token::Kind::Fault) {
    token_ = word;
    return true;
  }
  if (word.kind == Token::Kind::End) {
    fail(token_, "this comment is not closed before the end of its file");
    return true;
  }
  if (words.size() != markup_words || words[1] != "$[" || words[3] != "$]" ||
      (words[0] != "Begin" && words[0] != "Skip")) {
    return false;
  }
  token_.kind = words[0] == "Begin" ? Token::Kind::Inlined : Token::Kind::Include;
  token_.text = words[2];
  return true;
}

void Scanner::read_include() {
  const int line = token_.line;
  const int column = token_.column;
  std::vector<std::string> words;
  while (words.size() < 2 && read_word(token_)) {
    if (token_.text != "$(") {
      words.push_back(token_.text);
    } else if (read_comment()) {
      break;
    }
  }
  token_.line = line;
  token_.column = column;
  if (words.size() < 2 || words[1] != "$]") {
    fail(token_, "expected one file name and `$]` after `$[`");
    return;
  }
  token_.kind = Token::Kind::Include;
  token_.text = words[0];
}

}  // namespace assay::verify::metamath
