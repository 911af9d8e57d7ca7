#include "verify/lean/outline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "verify/lean/lexer.h"

namespace assay::verify::lean {
namespace {

bool is_one_of(const Token& token, std::initializer_list<std::string_view> texts) {
  return std::ranges::find(texts, token.text) != texts.end();
}

/// A few tokens around the current one.
class Window {
 public:
  explicit Window(std::string_view text) : lexer_(text) {
    for (std::size_t i = 1; i < tokens_.size(); ++i) {
      advance();
    }
  }

  const Token& previous() const { return tokens_[0]; }
  const Token& ahead(std::size_t count) const { return tokens_.at(count + 1); }
  const Token& current() const { return ahead(0); }
  bool ended() const { return current().kind == Token::Kind::End; }

  void advance() {
    std::shift_left(tokens_.begin(), tokens_.end(), 1);
    tokens_.back() = lexer_.next();
  }

  bool take(std::string_view word) {
    const bool found = current().text == word;
    if (found) {
      advance();
    }
    return found;
  }

 private:
  Lexer lexer_;
  std::array<Token, 4> tokens_;
};

// quotation = "`(" ... ")"
void skip_quotation(Window& tokens) {
  std::size_t depth = 0;
  do {
    tokens.advance();
    if (tokens.current().text == "(") {
      ++depth;
    } else if (tokens.current().text == ")") {
      --depth;
    }
  } while (depth > 0 && !tokens.ended());
}

bool begins_signature(const Token& token) {
  return token.kind == Token::Kind::Word || is_one_of(token, {":", "(", "{", "[", "⦃"});
}

/// The token that Lean takes as the place of the statement which begins here, if one does.
const Token* statement_at(const Window& tokens, std::string_view text) {
  const Token& keyword = tokens.current();
  const char before = keyword.offset == 0 ? '\n' : text[keyword.offset - 1];
  const bool is_a_name =
      before == '`' || before == '.' || (before != '\n' && tokens.previous().text == "|");
  if (keyword.kind != Token::Kind::Word || is_a_name) {
    return nullptr;
  }
  if (keyword.text == "example") {
    return begins_signature(tokens.ahead(1)) ? &keyword : nullptr;
  }
  // Lean itself has no `lemma`, and lets it name things.
  const bool begins_command =
      before == '\n' || is_one_of(tokens.previous(), {"private", "protected", "public", "]", "in"});
  const bool states = keyword.text == "theorem" || (keyword.text == "lemma" && begins_command);
  const bool named = tokens.ahead(1).kind == Token::Kind::Word &&
                     (begins_signature(tokens.ahead(2)) || tokens.ahead(2).text == ".");
  return states && named ? &tokens.ahead(1) : nullptr;
}

}  // namespace

ModuleName parse_module_name(std::string_view text) {
  constexpr std::string_view open = "«";
  constexpr std::string_view close = "»";
  ModuleName name;
  while (!text.empty()) {
    const bool escaped = text.starts_with(open);
    text.remove_prefix(escaped ? open.size() : 0);
    name.emplace_back(text.substr(0, text.find(escaped ? close : ".")));
    text.remove_prefix(
        std::min(text.size(), name.back().size() + (escaped ? close.size() : 0) + 1));
  }
  return name;
}

std::string to_text(const ModuleName& name) { return fmt::format("{}", fmt::join(name, ".")); }

fs::path module_file(const fs::path& folder, const ModuleName& name, std::string_view extension) {
  return fmt::format("{}/{}{}", folder.native(), fmt::join(name, "/"), extension);
}

ModuleName module_name_of(const fs::path& file, const fs::path& folder) {
  const fs::path relative = file.lexically_relative(folder).replace_extension();
  return {relative.begin(), relative.end()};
}

// header = ["module"] ["prelude"] {["public"] ["meta"] "import" ["all"] name}
Header read_header(std::string_view source) {
  Window tokens(source);
  Header header;
  std::string pending;
  const auto take = [&](std::string_view word) {
    const bool found = tokens.take(word);
    pending += found ? fmt::format("{} ", word) : "";
    return found;
  };
  take("module");
  header.is_prelude = take("prelude");
  if (!header.is_prelude) {
    header.imports.push_back({.name = {"Init"}, .line = 1});
  }
  int line = 1;
  std::size_t counted = 0;
  while (true) {
    header.text += std::exchange(pending, "");
    take("public");
    take("meta");
    if (!take("import")) {
      return header;
    }
    take("all");
    const Token name = tokens.current();
    if (name.kind != Token::Kind::Word) {
      return header;
    }
    take(name.text);
    line +=
        static_cast<int>(std::ranges::count(source.substr(counted, name.offset - counted), '\n'));
    counted = name.offset;
    header.imports.push_back({.name = parse_module_name(name.text), .line = line});
  }
}

std::vector<Statement> find_statements(const Source& source) {
  std::vector<Statement> statements;
  for (Window tokens(source.text()); !tokens.ended(); tokens.advance()) {
    if (tokens.current().text == "`" && tokens.ahead(1).text == "(") {
      skip_quotation(tokens);
    } else if (const Token* anchor = statement_at(tokens, source.text())) {
      statements.push_back({.name = anchor->text == "example" ? "" : std::string(anchor->text),
                            .place = source.place(anchor->offset)});
    }
  }
  return statements;
}

bool has_code_after_exit(const Source& source, const Place& exit) {
  constexpr std::string_view command = "#exit";
  const std::string_view text = source.text();
  for (std::size_t at = text.find(command); at != std::string_view::npos;
       at = text.find(command, at + 1)) {
    if (source.place(at) == exit) {
      return Lexer(text.substr(at + command.size())).next().kind != Token::Kind::End;
    }
  }
  return true;
}

}  // namespace assay::verify::lean
