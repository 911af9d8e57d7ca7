#include "verify/agda/outline.h"

#include <algorithm>
#include <utility>

#include "verify/agda/code.h"

namespace assay::verify::agda {
namespace {

using Kind = Statement::Kind;
using Role = Statement::Role;

/// Keeps the cost linear however deeply modules nest.
constexpr std::size_t longest_prefix = 500;

bool opens_block(const Token& token) {
  return token.is_any({"private", "abstract", "mutual", "instance", "macro", "postulate",
                       "primitive", "variable", "field", "opaque", "interleaved"});
}

Kind kind_by_keyword(const Token& token) {
  if (token.kind == Token::Kind::Pragma) {
    return Kind::Pragma;
  }
  if (opens_block(token)) {
    return Kind::Block;
  }
  if (token.is("module")) {
    return Kind::Module;
  }
  if (token.is_any({"data", "codata"})) {
    return Kind::Data;
  }
  if (token.is("record")) {
    return Kind::Record;
  }
  if (token.is_any({"open", "import"})) {
    return Kind::Open;
  }
  if (token.is_any({"unquoteDecl", "unquoteDef"})) {
    return Kind::Unquote;
  }
  const bool is_other =
      token.is_any({"infix", "infixl", "infixr", "syntax", "pattern", "constructor", "inductive",
                    "coinductive", "eta-equality", "no-eta-equality", "unfolding"});
  return is_other ? Kind::Other : Kind::Clause;
}

bool is_header(Kind kind) {
  return kind == Kind::Module || kind == Kind::Data || kind == Kind::Record;
}

class Parser {
 public:
  explicit Parser(std::vector<Token> tokens) { outline_.tokens = std::move(tokens); }

  Outline parse() && {
    blocks_.push_back({.column = tokens().empty() ? 1 : tokens().front().column});
    while (next_ < tokens().size()) {
      close_blocks_before(tokens()[next_]);
      if (tokens()[next_].is(";")) {
        ++next_;
      } else {
        read_statement();
      }
    }
    while (blocks_.size() > 1) {
      close_block();
    }
    return std::move(outline_);
  }

 private:
  struct Block {
    int column = 1;
    std::optional<std::size_t> owner = std::nullopt;
    /// Opened on the current line. In `private module M where`, the module's body need only
    /// stand to the right of `private`.
    bool tentative = false;
  };

  const std::vector<Token>& tokens() const { return outline_.tokens; }

  void close_block() {
    if (const auto owner = blocks_.back().owner) {
      outline_.statements[*owner].end = outline_.statements.size();
    }
    blocks_.pop_back();
  }

  void close_blocks_before(const Token& token) {
    if (!token.starts_line) {
      return;
    }
    while (blocks_.size() > 1 && token.column < blocks_.back().column) {
      close_block();
    }
    for (auto block = blocks_.rbegin(); block != blocks_.rend() && block->tentative; ++block) {
      block->tentative = false;
    }
  }

  int confirmed_column() const {
    return std::ranges::find(blocks_.rbegin(), blocks_.rend(), false, &Block::tentative)->column;
  }

  void open_block(std::size_t owner) {
    if (next_ == tokens().size()) {
      return;
    }
    const Token& first = tokens()[next_];
    if (!first.starts_line || first.column > confirmed_column()) {
      blocks_.push_back({.column = first.column, .owner = owner, .tentative = !first.starts_line});
    }
  }

  /// Moves to the end of the statement's own tokens. True if a block follows.
  bool skip_statement(Kind kind) {
    const Token& keyword = tokens()[next_++];
    if (kind == Kind::Pragma || kind == Kind::Block) {
      return kind == Kind::Block;
    }
    int depth = keyword.nesting();
    // A semicolon belongs to the innermost layout block.
    int inner_blocks = 0;
    for (; next_ < tokens().size(); ++next_) {
      const Token& token = tokens()[next_];
      if (token.starts_line && token.column <= blocks_.back().column) {
        break;
      }
      depth += token.nesting();
      if (depth > 0) {
        continue;
      }
      if (token.is("where") && is_header(kind)) {
        ++next_;
        return true;
      }
      if (token.is(";") && inner_blocks <= 0) {
        break;
      }
      inner_blocks += token.is_any({"let", "do", "where"}) ? 1 : 0;
      inner_blocks -= token.is("in") ? 1 : 0;
    }
    return false;
  }

  void read_statement() {
    const std::size_t index = outline_.statements.size();
    Statement statement;
    statement.kind = kind_by_keyword(tokens()[next_]);
    statement.first = next_;
    const bool has_block = skip_statement(statement.kind);
    statement.last = next_;
    statement.end = index + 1;
    statement.parent = blocks_.back().owner ? blocks_.back().owner : file_header_;
    if (statement.kind == Kind::Module && !has_block) {
      statement.kind = Kind::Open;
    }
    inherit(statement);
    find_names(statement);
    const bool is_file_header = statement.kind == Kind::Module && before_header_;
    before_header_ =
        before_header_ && (statement.kind == Kind::Open || statement.kind == Kind::Pragma ||
                           tokens()[statement.first].is("private"));
    if (is_file_header) {
      adopt_file_header(statement, index);
    }
    outline_.statements.push_back(std::move(statement));
    if (has_block) {
      open_block(index);
    }
  }

  /// Its body need not be indented.
  void adopt_file_header(const Statement& header, std::size_t index) {
    file_header_ = index;
    const std::string& name = tokens()[header.first + 1].text;
    outline_.module_name = name == "_" ? "" : name;
  }

  void inherit(Statement& statement) const {
    if (!statement.parent) {
      return;
    }
    const Statement& parent = outline_.statements[*statement.parent];
    const Token& keyword = tokens()[parent.first];
    statement.prefix = parent.prefix;
    if (parent.kind == Kind::Block) {
      statement.role = parent.role;
      statement.is_instance = parent.is_instance || keyword.is("instance");
    } else if (statement.parent != file_header_ && !tokens()[parent.first + 1].is("_") &&
               parent.prefix.size() < longest_prefix) {
      statement.prefix += tokens()[parent.first + 1].text + ".";
    }
    if (keyword.is("postulate")) {
      statement.role = Role::Postulate;
    } else if (parent.kind == Kind::Data) {
      statement.role = Role::Constructor;
    } else if (keyword.is_any({"variable", "field", "primitive"})) {
      statement.role = Role::Other;
    }
  }

  // signature = (modality* name)+ ":" type
  void find_names(Statement& statement) const {
    const std::span<const Token> own = outline_.tokens_of(statement);
    if (statement.kind == Kind::Data || statement.kind == Kind::Record) {
      add_names(statement, 1, std::min<std::size_t>(2, own.size()));
    } else if (statement.kind == Kind::Unquote && own.front().is("unquoteDecl")) {
      add_names(statement, 1, find_outside_brackets(own, {"="}));
    } else if (statement.kind == Kind::Clause) {
      const std::size_t colon = find_outside_brackets(own, {":", "=", "with", "rewrite", "where"});
      if (colon < own.size() && own[colon].is(":")) {
        statement.kind = Kind::Signature;
        add_names(statement, 0, colon);
      }
    }
  }

  void add_names(Statement& statement, std::size_t from, std::size_t to) const {
    int depth = 0;
    for (std::size_t at = statement.first + from; at < statement.first + to; ++at) {
      const Token& token = tokens()[at];
      const bool is_attribute = token.is("@") || (at > 0 && tokens()[at - 1].is("@"));
      if (depth == 0 && token.nesting() == 0 && !is_attribute && !token.is(".")) {
        statement.names.push_back(at);
      }
      depth += token.nesting();
    }
  }

  Outline outline_;
  std::vector<Block> blocks_;
  std::size_t next_ = 0;
  bool before_header_ = true;
  std::optional<std::size_t> file_header_;
};

}  // namespace

Outline read_outline(std::string_view text, std::string_view extension) {
  return Parser(tokenize(extract_code(text, extension))).parse();
}

std::size_t find_outside_brackets(std::span<const Token> tokens,
                                  std::initializer_list<std::string_view> words) {
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (depth == 0 && tokens[at].is_any(words)) {
      return at;
    }
    depth += tokens[at].nesting();
  }
  return tokens.size();
}

}  // namespace assay::verify::agda
