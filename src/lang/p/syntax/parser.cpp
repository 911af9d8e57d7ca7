#include "lang/p/syntax/parser.h"

#include <algorithm>

#include "base/text.h"

namespace assay::p {
namespace {

constexpr int deepest_nesting = 500;
constexpr std::size_t most_errors = 200;

}  // namespace

void parse(const Source& source, Syntax& syntax, Diagnostics& diagnostics) {
  Parser(source, syntax, diagnostics).file();
}

void Parser::file() {
  while (!at(Token::Kind::End)) {
    recovering([&] { declaration(); });
  }
}

Span Parser::take() {
  const Span span = peek().span;
  next_ = std::min(next_ + 1, tokens_.size() - 1);
  return span;
}

bool Parser::accept(std::string_view text) { return at(text) && take(); }

Span Parser::expect(std::string_view text) {
  if (!at(text) && text == ";") {
    const Span last = tokens_[next_ - 1].span;
    fail({last.source, last.end, last.end},
         fmt::format("expected `;` after `{}`", shorten(last.text(), 40)));
  }
  if (!at(text)) {
    unexpected(fmt::format("`{}`", text));
  }
  return take();
}

Span Parser::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) {
    unexpected(what);
  }
  return take();
}

void Parser::fail(Span where, std::string message) {
  diagnostics_.add(where, std::move(message));
  throw Abandoned();
}

void Parser::unexpected(std::string_view wanted) {
  fail(peek().span, at(Token::Kind::End)
                        ? fmt::format("expected {}, but the file ends", wanted)
                        : fmt::format("expected {}, but found {}`{}`", wanted,
                                      at(Token::Kind::Keyword) ? "the keyword " : "",
                                      shorten(peek().span.text(), 40)));
}

void Parser::refuse_verifier(std::initializer_list<std::string_view> words) {
  if (std::ranges::count(words, peek().span.text()) > 0) {
    const Span word = peek().span;
    next_ = tokens_.size() - 1;
    fail(word, fmt::format("`{}` is for PVerifier, whose projects assay does not check",
                           word.text() == "init" ? "init-condition" : word.text()));
  }
}

void Parser::check_depth() {
  if (depth_ > deepest_nesting) {
    const Span where = peek().span;
    next_ = tokens_.size() - 1;
    fail(where, fmt::format("this nests past the limit of {} levels", deepest_nesting));
  }
}

void Parser::recovering(const std::function<void()>& part) {
  const std::size_t start = next_;
  try {
    part();
    return;
  } catch (const Abandoned&) {
    next_ = diagnostics_.size() > most_errors ? tokens_.size() - 1 : next_;
  }
  const std::size_t fault = next_;
  next_ = at(Token::Kind::End) ? next_ : start;
  for (int open = 0; !at(Token::Kind::End) && (open > 0 || !at("}") || next_ == start);) {
    open += at("{") ? 1 : at("}") ? -1 : 0;
    const bool ends = open <= 0 && next_ >= fault && (at(";") || at("}"));
    take();
    if (ends && !at("else") && !at(";")) {
      return;
    }
  }
}

void Parser::until_brace(const std::function<void()>& part) {
  while (!accept("}")) {
    const std::size_t before = diagnostics_.size();
    if (at(Token::Kind::End)) {
      unexpected("`}`");
    }
    recovering(part);
    if (diagnostics_.size() > before && at(Token::Kind::End)) {
      throw Abandoned();
    }
  }
}

Node Parser::make(Kind kind, Span start, std::vector<Node> items, Span name) const {
  const Span last = tokens_[next_ == 0 ? 0 : next_ - 1].span;
  return {kind, last.end < start.begin ? start : join(start, last), name, std::move(items)};
}

Node Parser::wrap(Kind kind, Node first, Node second, Span name) const {
  Node node = make(kind, first.span, {}, name);
  node.items.push_back(std::move(first));
  if (second) {
    node.items.push_back(std::move(second));
  }
  return node;
}

Node Parser::labelled(Span label, Node value) const {
  Node node = make(Kind::Labelled, label, {}, label);
  node.items.push_back(std::move(value));
  return node;
}

std::vector<Node> Parser::commas(Rule rule) {
  std::vector<Node> items;
  do {
    items.push_back((this->*rule)());
  } while (accept(","));
  return items;
}

Node Parser::list(Rule rule) {
  const Span start = peek().span;
  return make(Kind::List, start, commas(rule));
}

Node Parser::name() {
  const Span word = identifier();
  return {Kind::Name, word, word};
}

Node Parser::event_name() {
  const Span word = at("halt") ? take() : expect(Token::Kind::Identifier, "an event");
  return {Kind::Name, word, word};
}

Node Parser::handled_event() {
  const Span word = peek().span;
  return accept("null") ? Node{Kind::Name, word, word} : event_name();
}

// type = name | ("seq" | "set") "[" type "]" | "map" "[" type "," type "]"
//      | "(" type,+ ")" | "(" (name ":" type),+ ")"
Node Parser::type() {
  const Nesting nesting(depth_);
  check_depth();
  const Span start = peek().span;
  if (accept("(")) {
    const bool is_named = at(":", 1);
    std::vector<Node> fields = commas(is_named ? &Parser::typed_name : &Parser::type);
    expect(")");
    return make(is_named ? Kind::NamedTuple : Kind::Tuple, start, std::move(fields));
  }
  if (at("seq") || at("set") || at("map")) {
    const Kind kind = at("seq") ? Kind::SeqType : at("set") ? Kind::SetType : Kind::MapType;
    take();
    expect("[");
    std::vector<Node> parts;
    parts.push_back(type());
    if (kind == Kind::MapType) {
      expect(",");
      parts.push_back(type());
    }
    expect("]");
    return make(kind, start, std::move(parts));
  }
  constexpr std::array primitives{"bool",  "int",     "float", "string",
                                  "event", "machine", "data",  "any"};
  const Span word = std::ranges::count(primitives, start.text()) > 0
                        ? take()
                        : expect(Token::Kind::Identifier, "a type");
  return {Kind::Name, word, word};
}

Node Parser::typed_name() {
  const Span label = identifier();
  expect(":");
  return labelled(label, type());
}

}  // namespace assay::p
