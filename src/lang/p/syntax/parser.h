#pragma once

#include <functional>

#include "lang/p/syntax/lexer.h"
#include "lang/p/syntax/tree.h"

namespace assay::p {

class Parser {
 public:
  Parser(const Source& source, Syntax& syntax, Diagnostics& diagnostics)
      : tokens_(lex(source, diagnostics)), syntax_(syntax), diagnostics_(diagnostics) {}

  void file();

 private:
  using Kind = Node::Kind;
  using Rule = Node (Parser::*)();

  // parser.cpp
  const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  bool at(std::string_view text, std::size_t ahead = 0) const {
    return peek(ahead).span.text() == text;
  }
  bool at(Token::Kind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }
  Span take();
  bool accept(std::string_view text);
  Span expect(std::string_view text);
  Span expect(Token::Kind kind, std::string_view what);
  Span identifier() { return expect(Token::Kind::Identifier, "a name"); }
  [[noreturn]] void fail(Span where, std::string message);
  [[noreturn]] void unexpected(std::string_view wanted);
  void refuse_verifier(std::initializer_list<std::string_view> words);
  void check_depth();
  /// After an error in `part`, passes over the rest of it.
  void recovering(const std::function<void()>& part);
  void until_brace(const std::function<void()>& part);
  Node make(Kind kind, Span start, std::vector<Node> items = {}, Span name = {}) const;
  Node wrap(Kind kind, Node first, Node second = {}, Span name = {}) const;
  Node labelled(Span label, Node value) const;
  /// One or more, between commas.
  std::vector<Node> commas(Rule rule);
  Node list(Rule rule);
  Node name();
  Node event_name();
  Node handled_event();
  Node type();
  Node typed_name();

  // parse_declarations.cpp
  void declaration();
  void type_declaration();
  void event_declaration();
  void interface_declaration();
  void pass_cardinality();
  Node enum_element();
  void variables(std::vector<Node>& into);
  FunctionSyntax function();
  void machine(bool is_monitor);
  StateSyntax state();
  ClauseSyntax clause();
  Node handler();
  void test(bool is_implementation);
  Node parameter_values();
  Node module();
  Node binding();

  // parse_code.cpp
  Node body(Node parameters);
  Node anonymous();
  Node statements(Span start);
  Node statement();
  Node control();
  Node simple_statement();
  Node update();
  Node receive_case();
  Node condition();
  Node expression() { return binary(0); }
  Node binary(int least_precedence);
  Node suffix(Node operand);
  Node primary();
  Node keyword_expression();
  Node parenthesised();
  Node field_value();
  std::vector<Node> arguments();

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int depth_ = 0;
  Syntax& syntax_;
  Diagnostics& diagnostics_;
};

}  // namespace assay::p
