#pragma once

#include <cstdint>
#include <fstream>
#include <string>

#include "base/files.h"

namespace assay::verify::metamath {

struct Token {
  enum class Kind : std::uint8_t {
    Word,
    Include,  ///< `$[ text $]`, or `$( Skip $[ text $] $)`, which metamath also obeys.
    Inlined,  ///< `$( Begin $[ text $] $)`: that file's content follows here.
    Fault,    ///< `text` says what is wrong.
    End,
  };

  Kind kind = Kind::End;
  std::string text;
  int line = 0;
  int column = 0;
};

/// The tokens of one file, without its comments. Holds one token in memory at a time.
class Scanner {
 public:
  /// Throws if the file cannot be opened.
  explicit Scanner(const fs::path& path);

  /// Valid until the next call.
  const Token& next();

 private:
  /// Reads a word into `token`; false at the end of the file or at a fault.
  bool read_word(Token& token);
  /// True if the comment gave a token of its own.
  bool read_comment();
  void read_include();

  std::filebuf file_;
  Token token_;
  int line_ = 1;
  int column_ = 1;
  bool after_carriage_return_ = false;
};

}  // namespace assay::verify::metamath
