// Recursive descent. This class is private to the folder; parse.h is the way in.
#pragma once

#include <boost/container/small_vector.hpp>

#include "lang/move/syntax/lexer.h"
#include "lang/move/syntax/parse.h"

namespace assay::move {

class Parser {
 public:
  Parser(const Source& source, std::uint32_t offset, Dialect dialect, Arena& arena,
         Diagnostics& diagnostics);

  /// With `thorough`, bodies and specs are parsed too, to find where a brace went missing.
  std::vector<ModuleSyntax> file(bool thorough);
  Expr* block();
  SpecBlock* spec_item();

 private:
  template <typename T>
  using List = boost::container::small_vector<T, 8>;

  // Tokens: parser.cpp
  bool at(Token token) const { return current_.token == token; }
  bool at(std::string_view word) const { return at(Token::Identifier) && text(current_) == word; }
  Lexeme peek(int ahead = 1) const;
  std::string_view text(const Lexeme& lexeme) const {
    return text_.substr(lexeme.begin, lexeme.end - lexeme.begin);
  }
  Span here() const { return {&source_, current_.begin, current_.end}; }
  Span from(Span start) const { return {&source_, start.begin, previous_end_}; }
  Span take();
  void resume_at(std::uint32_t offset);
  template <typename What>
  bool accept(What what) {
    return at(what) && take();
  }
  Span expect(Token token, std::string_view purpose = {});
  void expect(std::string_view word);
  Span identifier(std::string_view what);
  bool accept_closer(Token closer);
  [[noreturn]] void fail(Span span, std::string message);
  [[noreturn]] void unexpected(std::string_view wanted);
  [[noreturn]] void refuse(Span span, std::string_view feature);
  [[noreturn]] void refuse_sui(std::string_view feature);
  [[noreturn]] void unclosed(Span opener, Token closer);
  void require(Version version, Span span, std::string_view feature);
  void check_depth();

  /// Items between brackets, with commas between them and perhaps after.
  template <typename Parse>
  auto list(Token opener, Token closer, const Parse& parse) {
    const Span start = expect(opener);
    List<decltype(parse())> items;
    while (!accept_closer(closer)) {
      items.push_back(parse());
      if (!accept(Token::Comma)) {
        if (!accept_closer(closer)) {
          unclosed(start, closer);
        }
        break;
      }
    }
    return arena_.copy(items);
  }

  // Names and types: parser.cpp
  Span address_or_name(std::string_view what);
  Path path(std::string_view what);
  void adjacent_type_arguments(Path& path);
  std::span<TypeSyntax*> type_arguments();
  TypeSyntax* type();
  TypeSyntax* function_type();
  Abilities abilities(Token separator);
  std::span<TypeParameter> type_parameters(bool of_struct = false);
  Field typed_name(std::string_view what);
  Signature signature();
  void use(std::vector<Use>& uses);
  std::span<Use> leading_uses();

  // Items: parse_items.cpp
  struct Modifiers;
  void top_item(std::vector<ModuleSyntax>& modules);
  void module(std::span<Attribute> attributes, Span address, std::vector<ModuleSyntax>& modules);
  void members(ModuleSyntax& module);
  void member(ModuleSyntax& module);
  void recover(std::uint32_t start);
  void forbid_tests(std::span<const Attribute> attributes);
  bool is_kept(std::span<const Attribute> attributes) const;
  Attribute attribute();
  std::span<Attribute> attributes();
  Modifiers modifiers();
  std::optional<Visibility> visibility();
  Function function(const Modifiers& modifiers);
  std::span<Path> acquires();
  Struct structure(const Modifiers& modifiers);
  Variant variant(Span name);
  Constant constant();
  Span skip_braces();
  Span skip_spec();
  void skip_proof();

  // Expressions: parse_expressions.cpp
  Expr* make(Expr::Kind kind, Span start, std::initializer_list<Expr*> operands = {});
  Expr* expression();
  Expr* assignment(Expr* place);
  Expr* cast_or_test(Expr* operand);
  Expr* binary(Expr* left, int least_precedence);
  Expr* unary();
  Expr* postfix();
  bool at_call_type_arguments() const;
  Expr* selection(Expr* operand);
  Expr* term();
  Expr* named_term();
  Expr* pack(Path* name);
  Expr* parenthesised();
  Expr* lambda();
  std::span<Expr*> arguments();
  bool at_expression() const;

  // Literals: parse_literals.cpp
  Expr* literal();
  Expr* number(Span start, bool negative);
  Expr* byte_string();
  std::string decode_text(Span quoted);
  std::string decode_hexadecimal(Span quoted);

  // Statements and patterns: parse_statements.cpp
  Expr* statement();
  Expr* control();
  Expr* branch();
  Expr* condition();
  Expr* loop(Span start, Span label);
  Expr* for_loop();
  Expr* match();
  bool at_match() const;
  Pattern* pattern();
  Pattern* pattern_list();
  Pattern* field_pattern();
  Pattern* to_pattern(const Expr& place);

  // Specs: parse_specs.cpp
  SpecBlock* spec_block();
  SpecMember spec_member();
  void spec_condition(SpecMember& member);
  void spec_function(SpecMember& member);
  void spec_variable(SpecMember& member);
  void spec_apply(SpecMember& member);
  std::span<Attribute> spec_properties();
  bool at_quantifier() const;
  Expr* quantifier();

  const Source& source_;
  std::string_view text_;
  Dialect dialect_;
  Arena& arena_;
  Diagnostics& diagnostics_;
  Lexeme current_;
  std::uint32_t previous_end_ = 0;
  int depth_ = 0;
  bool thorough_ = false;
  /// Set by `control` and `branch`: such an expression does not swallow the operator after it.
  bool ended_in_block_ = false;
};

}  // namespace assay::move
