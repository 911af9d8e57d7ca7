#include "verify/why3/declaration.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "verify/includes.h"

namespace assay::verify::why3 {
namespace {

using Kind = Declaration::Kind;

bool is_promise(std::string_view word) { return is_among(word, {"ensures", "returns", "raises"}); }

bool opens_specification(Tokens tokens) {
  return tokens.size() > 1 && tokens[1].text == "{" &&
         (is_promise(tokens[0].text) ||
          is_among(tokens[0].text, {"requires", "variant", "invariant", "assert", "assume", "check",
                                    "reads", "writes", "alias"}));
}

/// How many tokens the first item has: a specification clause, a bracket or block, or one token.
std::size_t item_size(Tokens tokens) {
  std::size_t size = opens_specification(tokens) ? 1 : 0;
  for (int depth = nesting_of(tokens[size++].text); depth > 0 && size < tokens.size();) {
    depth += nesting_of(tokens[size++].text);
  }
  return size;
}

/// Splits at each `separator` that is in no bracket and belongs to no local `let`.
std::vector<Tokens> split_at(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> parts;
  std::size_t start = 0;
  int binders = 0;
  for (std::size_t i = 0; i < tokens.size(); i += item_size(tokens.subspan(i))) {
    const std::string_view word = tokens[i].text;
    if (word == separator && binders == 0) {
      parts.push_back(tokens.subspan(start, i - start));
      start = i + 1;
    } else if (separator == "with") {
      binders += (is_binder(word) ? 1 : 0) - (word == "in" ? 1 : 0);
    }
  }
  parts.push_back(tokens.subspan(start));
  return parts;
}

bool has(Tokens tokens, std::string_view word) {
  return std::ranges::count(tokens, word, &Token::text) > 0;
}

Tokens after_modifiers(Tokens tokens) {
  while (tokens.size() > 1 &&
         (is_among(tokens[0].text, {"rec", "ghost", "partial", "function", "predicate", "constant",
                                    "lemma", "&", "import", "export"}) ||
          (tokens[0].text == "ref" && tokens[1].kind == Token::Kind::Word))) {
    tokens = tokens.subspan(1);
  }
  return tokens;
}

/// The name that the tokens start with, less any qualifiers: `f`, `(+)`, or `f` for `M.f`.
std::string name_at(Tokens tokens) {
  while (tokens.size() > 2 && tokens[1].text == ".") {
    tokens = tokens.subspan(2);
  }
  std::string name;
  for (const Token& token : tokens.first(tokens.empty() ? 0 : item_size(tokens))) {
    name += token.text;
  }
  return name;
}

Import import_at(Tokens tokens) {
  Import import;
  for (; tokens.size() > 2 && tokens[1].text == "."; tokens = tokens.subspan(2)) {
    import.file.append(import.file.empty() ? "" : "/").append(tokens[0].text);
  }
  import.module = name_at(tokens);
  return import;
}

void add_substitution(Tokens item, Substitution& substitution) {
  if (item.size() < 2) {
    return;
  }
  const std::string key = key_of(name_at(item.subspan(1)));
  const bool all = item[1].text == ".";
  if (item[0].text == "axiom" && all) {
    substitution.keeps_axioms = true;
  } else if (item[0].text == "axiom") {
    substitution.kept.insert(key);
  } else if (item[0].text == "lemma" || item[0].text == "goal") {
    substitution.released.insert(key);
  } else if (item[0].text == "val") {
    const std::vector<Tokens> sides = split_at(item.subspan(1), "=");
    substitution.refined.emplace(key, key_of(name_at(sides.back())));
  }
}

class Reader {
 public:
  Reader(const Source& source, Tokens tokens)
      : source_(source), keyword_(tokens.front().text), rest_(tokens.subspan(1)) {
    const Tokens named = after_modifiers(rest_);
    declaration_.name = name_at(named);
    declaration_.place = place(named.empty() ? tokens.front() : named.front());
    declaration_.end = place(tokens.back());
  }

  Declaration finish() && {
    if (keyword_ == "use" || keyword_ == "clone") {
      read_imports();
    } else if (keyword_ == "axiom" || keyword_ == "lemma" || keyword_ == "goal") {
      read_proposition();
    } else if (is_among(keyword_, {"constant", "function", "predicate"})) {
      declaration_.kind = Kind::Symbol;
      add_keys();
    } else if (keyword_ == "type") {
      declaration_.kind = Kind::Type;
      declaration_.ambient = has(rest_, "invariant");
      add_keys();
      read_code();
    } else if (keyword_ == "let" || keyword_ == "val") {
      read_program();
    } else if (keyword_ == "meta") {
      read_meta();
    }
    read_attributes();
    return std::move(declaration_);
  }

 private:
  Place place(const Token& token) const { return place_of(source_, token.text); }

  void add_flaw(Assumption::Kind kind, const std::string& name, Place where,
                std::string_view detail) {
    declaration_.flaws.push_back({.name = name,
                                  .kind = kind,
                                  .chain = {{.name = name, .place = std::move(where)}},
                                  .detail = std::string(detail)});
  }

  void add_disabled_check(const Token& token, std::string_view detail) {
    add_flaw(Assumption::Kind::DisabledCheck, std::string(token.text), place(token), detail);
  }

  void add_keys() {
    for (const Tokens part : split_at(rest_, "with")) {
      declaration_.keys.push_back(key_of(name_at(after_modifiers(part))));
    }
  }

  void read_imports() {
    const Tokens tokens = after_modifiers(rest_);
    const std::vector<Tokens> items = split_at(tokens, ",");
    if (keyword_ == "use") {
      declaration_.kind = Kind::Use;
      std::ranges::transform(items, std::back_inserter(declaration_.imports), import_at);
      return;
    }
    declaration_.kind = Kind::Clone;
    declaration_.imports = {import_at(tokens)};
    declaration_.name = "clone " + declaration_.name;
    for (Tokens item : items) {
      if (const auto with = std::ranges::find(item, "with", &Token::text); with != item.end()) {
        item = {with + 1, item.end()};
      }
      add_substitution(item, declaration_.substitution);
    }
  }

  void read_proposition() {
    declaration_.kind = keyword_ == "lemma" ? Kind::Lemma : Kind::Goal;
    declaration_.keys = {key_of(declaration_.name)};
    declaration_.premise = keyword_ != "goal";
    declaration_.hypothetical = has(rest_, "->");
    if (keyword_ == "axiom") {
      declaration_.kind = Kind::Axiom;
      add_flaw(Assumption::Kind::Axiom, declaration_.name, declaration_.place, "");
    }
  }

  void read_program() {
    declaration_.kind = keyword_ == "let" ? Kind::Let : Kind::Val;
    add_keys();
    read_code();
    for (const Tokens part : split_at(rest_, "with")) {
      const Tokens named = after_modifiers(part);
      const Tokens modifiers = part.first(part.size() - named.size());
      const bool lemma = has(modifiers, "lemma");
      declaration_.premise = declaration_.premise || lemma || has(modifiers, "function") ||
                             has(modifiers, "predicate") || has(modifiers, "constant");
      if (keyword_ == "let" && !named.empty()) {
        add_function(named, lemma);
      }
    }
    if (keyword_ == "val" && std::ranges::any_of(rest_, is_promise, &Token::text)) {
      add_flaw(Assumption::Kind::Axiom, declaration_.name, declaration_.place,
               "a `val` has no body, so its contract is taken on trust");
    }
  }

  /// The contract may stand on either side of the `=`, or after a `fun`.
  void add_function(Tokens tokens, bool lemma) {
    // Why3 places an operator's name inside its brackets.
    const bool bracketed = tokens.size() > 1 && tokens.front().text == "(";
    Function function{.name = name_at(tokens), .place = place(tokens[bracketed ? 1 : 0])};
    bool guarded = false;
    bool refutes = false;
    std::string_view header_end = "=";
    for (bool in_body = false; !tokens.empty(); tokens = tokens.subspan(item_size(tokens))) {
      const std::string_view word = tokens.front().text;
      const bool clause = is_promise(word) || is_among(word, {"requires", "variant", "diverges",
                                                              "reads", "writes", "alias"});
      if (in_body && !clause && word != "fun") {
        break;
      }
      in_body = word != "fun" && (in_body || word == header_end);
      header_end = word == "fun" ? "->" : header_end;
      guarded = guarded || word == "requires";
      function.promises = function.promises || is_promise(word);
      refutes =
          refutes || (word == "ensures" && item_size(tokens) == 4 && tokens[2].text == "false");
    }
    // A lemma that ensures `false` says just that its premises cannot hold.
    if (guarded && !(lemma && refutes) && !tokens.empty()) {
      function.guarded_body =
          static_cast<std::size_t>(tokens.front().text.data() - source_.text().data());
    }
    declaration_.functions.push_back(std::move(function));
  }

  void read_code() {
    std::optional<Link> local_val;
    for (Tokens tokens = rest_; !tokens.empty();) {
      const Token& token = tokens.front();
      if (token.text == "assume") {
        add_disabled_check(token, "what it states is never proved");
      } else if (token.text == "diverges" && keyword_ == "let") {
        add_disabled_check(token,
                           "termination is not proved, and an endless run meets any promise");
      } else if (token.text == "val") {
        local_val = {.name = name_at(after_modifiers(tokens.subspan(1))), .place = place(token)};
      } else if (token.text == "in") {
        local_val.reset();
      } else if (local_val && is_promise(token.text)) {
        add_flaw(Assumption::Kind::DisabledCheck, "val " + local_val->name, local_val->place,
                 "a `val` has no body, so its contract is taken on trust");
        local_val.reset();
      } else {
        mention(token);
      }
      tokens = tokens.subspan(opens_specification(tokens) ? item_size(tokens) : 1);
    }
  }

  void mention(const Token& token) {
    if (token.kind == Token::Kind::Word || token.text == "[") {
      declaration_.mentions.insert(key_of(token.text));
    } else if (token.kind == Token::Kind::Operator) {
      declaration_.mentions.insert(token.text == "<>" ? "=" : key_of(token.text));
      // The bar may belong to `[|`.
      declaration_.mentions.insert(key_of(token.text.substr(token.text.starts_with('|') ? 1 : 0)));
    }
  }

  void read_meta() {
    static const RE2 hint(
        R"("?(AC|coercion|compute_max_\w+|inline:no|meta_incremental|model_\w+|reflection|)"
        R"re(rewrite(_def)?|select_(inst|kept|lsinst|lskept)|encoding:(kept|inst|lskept))"?)re");
    static const RE2 removal(R"re("?remove_(prop|logic|type|program)"?)re");
    declaration_.ambient = !RE2::FullMatch(declaration_.name, hint);
    if (declaration_.ambient && !RE2::FullMatch(declaration_.name, removal)) {
      add_flaw(Assumption::Kind::DisabledCheck, "meta " + declaration_.name, declaration_.place,
               "it can change what the solver is asked");
    }
  }

  void read_attributes() {
    for (const Token& token : rest_) {
      if (token.kind == Token::Kind::Attribute &&
          (contains(token.text, "vc:divergent") || contains(token.text, "vc:trusted_wf"))) {
        add_disabled_check(token, "termination is not proved");
        declaration_.ambient = declaration_.ambient || keyword_ != "let";
      }
    }
  }

  const Source& source_;
  std::string_view keyword_;
  Tokens rest_;
  Declaration declaration_;
};

}  // namespace

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

int nesting_of(std::string_view token) {
  if (is_among(token, {"(", "[", "{", "begin", "match", "try", "for", "while"})) {
    return 1;
  }
  return is_among(token, {")", "}", "end", "done"}) || token.starts_with(']') ? -1 : 0;
}

bool is_binder(std::string_view word) {
  return is_among(word, {"let", "val", "exception", "label"});
}

Declaration read_declaration(const Source& source, Tokens tokens) {
  return Reader(source, tokens).finish();
}

}  // namespace assay::verify::why3
