// Splits a file into modules and declarations; declaration.cpp reads each one.
#include "verify/why3/modules.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "verify/why3/declaration.h"

namespace assay::verify::why3 {
namespace {

constexpr std::string_view implicit_module = "Top";

bool starts_declaration(std::string_view word) {
  return is_among(
      word, {"axiom", "clone", "coinductive", "constant", "exception", "function", "goal", "import",
             "inductive", "lemma", "let", "meta", "predicate", "type", "use", "val"});
}

/// After these, a word such as `function` or `axiom` is part of the declaration under way.
bool takes_keyword(std::string_view word) {
  return is_among(word,
                  {",", "with", "let", "val", "rec", "ghost", "partial", "use", "clone", "scope"});
}

/// The tokens that start a declaration, or open or close a module or scope. A `let` is known to be
/// local only once its `in` is seen.
std::vector<std::size_t> boundaries_of(Tokens tokens) {
  std::vector<std::size_t> boundaries;
  std::vector<bool> local(tokens.size());
  std::vector<std::size_t> binders;
  std::string_view current;
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view word = tokens[i].text;
    const bool outermost = depth == 0;
    depth = std::max(0, depth + nesting_of(word));
    if (!outermost) {
      continue;
    }
    const bool follows = i > 0 && takes_keyword(tokens[i - 1].text);
    const bool argument = (current == "meta" && i == boundaries.back() + 2) ||
                          (follows && is_among(current, {"clone", "meta"}));
    if (word == "in" && !binders.empty()) {
      local[binders.back()] = true;
      binders.pop_back();
    } else if (is_binder(word) && !argument) {
      binders.push_back(i);
      boundaries.push_back(i);
      current = word;
    } else if (is_among(word, {"module", "theory", "scope", "end"}) ||
               (starts_declaration(word) && !follows && !argument)) {
      boundaries.push_back(i);
      current = word;
    }
  }
  std::erase_if(boundaries, [&](std::size_t i) { return local[i]; });
  return boundaries;
}

}  // namespace

std::string key_of(std::string_view name) {
  static const RE2 symbolic(R"((?:(?:in|pre|mix)fix |\()?(\[|[-+*/\\%=<>~!$&?@^.:|#]+).*)");
  static const RE2 derived(R"((.+?)(?:'(?:vc|refn|spec|def|invariant|lemma))*)");
  std::string key(name);
  if (!RE2::FullMatch(name, symbolic, &key) && name.find('\'') != std::string_view::npos) {
    RE2::FullMatch(name, derived, &key);
  }
  return key;
}

std::string qualified(std::string_view module, std::string_view name) {
  return module == implicit_module ? std::string(name) : fmt::format("{}.{}", module, name);
}

std::vector<Module> read_modules(const Source& source) {
  const std::vector<Token> tokens = tokens_of(source.text());
  std::vector<Module> modules;
  std::vector<std::size_t> boundaries = boundaries_of(tokens);
  boundaries.push_back(tokens.size());
  int scopes = 0;
  for (std::size_t i = 0; i + 1 < boundaries.size(); ++i) {
    const Tokens part = Tokens(tokens).subspan(boundaries[i], boundaries[i + 1] - boundaries[i]);
    const std::string_view word = part.front().text;
    if (word == "module" || word == "theory") {
      modules.push_back({.name = std::string(part.size() > 1 ? part[1].text : "")});
      scopes = 0;
    } else if (modules.empty()) {
      modules.push_back({.name = std::string(implicit_module)});
    }
    scopes += (word == "scope" ? 1 : 0) - (word == "end" ? 1 : 0);
    Declaration declaration = read_declaration(source, part);
    declaration.in_scope = scopes > 0;
    modules.back().declarations.push_back(std::move(declaration));
  }
  return modules;
}

}  // namespace assay::verify::why3
