#include "verify/agda/dependencies.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "verify/agda/groups.h"
#include "verify/agda/influence.h"
#include "verify/agda/pragmas.h"

namespace assay::verify::agda {
namespace {

using Kind = Statement::Kind;
using Role = Statement::Role;
using Reach = UnsafePragma::Reach;

constexpr std::string_view by_scope = "as an instance, a module's argument or a built-in rule";
constexpr std::string_view by_group = "by a definition that is checked together with it";
constexpr std::string_view by_notation = "through notation";
constexpr std::string_view by_module = "in a record that is filled from a module";

/// What `do` and idiom brackets stand for.
constexpr std::array<std::string_view, 6> notation_names{"_>>=_", "_>>_",  "pure",
                                                         "_<*>_", "empty", "_<|>_"};

/// Adds one page to the graph.
class Linker {
 public:
  Linker(Dependencies::Shared& shared, const Page& page)
      : shared_(shared),
        graph_(shared.graph),
        page_(page),
        outline_(page.outline),
        groups_(find_groups(page)),
        nodes_(shared.pages[page.name]),
        whole_(graph_.add()),
        scope_(graph_.add()) {}

  void link() && {
    for (const std::string& import : page_.imports) {
      if (const auto page = shared_.pages.find(import); page != shared_.pages.end()) {
        graph_.depend(scope_, page->second.exported);
      }
    }
    nodes_.exported = scope_;
    for (std::size_t index = 0; index < outline_.statements.size(); ++index) {
      declare(index);
    }
    for (std::size_t index = 0; index < outline_.statements.size(); ++index) {
      link_structure(index);
      link_names(index);
      find_assumptions(index);
      link_scope(index);
    }
    cover_module();
  }

 private:
  struct Entry {
    NodeId node;
    /// What it declares, and the pragmas and postulates inside it.
    std::vector<NodeId> parts;
    /// The name of the definition that it belongs to.
    std::string title;
  };

  std::span<const Token> tokens_of(std::size_t index) const {
    return outline_.tokens_of(outline_.statements[index]);
  }

  std::span<const Span> spans_of(std::span<const Token> tokens) const {
    return page_.highlighting.between(tokens.front().start, tokens.back().end);
  }

  NodeId word(std::string_view text) {
    auto known = shared_.words.find(text);
    if (known == shared_.words.end()) {
      known = shared_.words.emplace(text, graph_.add()).first;
    }
    return known->second;
  }

  void assume(NodeId node, std::string name, Assumption::Kind kind, std::string_view detail) {
    Assumption assumption{std::move(name), kind, {graph_.link(node)}, std::string(detail)};
    if (kind == Assumption::Kind::Hole && !nodes_.first_hole) {
      nodes_.first_hole = assumption;
    }
    graph_.assume(node, std::move(assumption));
    graph_.depend(shared_.every_assumption, node);
  }

  NodeId add_name(const Token& token, std::string name) {
    const NodeId node = graph_.add({std::move(name), page_.place(token)});
    nodes_.names.emplace(token.start, node);
    graph_.depend(word(token.text), node);
    for (const std::string_view part : split(token.text, "_")) {
      graph_.depend(word(part), node);
    }
    return node;
  }

  void declare(std::size_t index) {
    const Statement& statement = outline_.statements[index];
    const std::span<const Token> tokens = tokens_of(index);
    Entry entry{.node = graph_.add(), .parts = {}, .title = {}};
    nodes_.statements.emplace(tokens.back().end, entry.node);
    std::vector<std::size_t> names = statement.names;
    if (!groups_.owners[index].empty()) {
      entry.title = entries_[groups_.owners[index].front()].title;
    } else if (statement.kind == Kind::Clause && page_.binds(tokens.front())) {
      names.push_back(statement.first);
    }
    for (const std::size_t at : names) {
      const Token& token = outline_.tokens[at];
      entry.title = statement.prefix + token.text;
      const NodeId node = entry.parts.emplace_back(add_name(token, entry.title));
      graph_.depend(node, entry.node);
      const Span* span = page_.highlighting.at(token.start);
      if (statement.role == Role::Postulate ||
          (span != nullptr && span->has_class({"Postulate"}))) {
        assume(node, qualified(entry.title), Assumption::Kind::Axiom, "it is a postulate");
      } else if (statement.role == Role::Other && token.is("primEraseEquality")) {
        assume(node, qualified(entry.title), Assumption::Kind::DisabledCheck,
               "it implies the K rule");
      }
    }
    if (statement.kind == Kind::Open) {
      declare_renamings(tokens);
    }
    entries_.push_back(std::move(entry));
  }

  /// Agda links a use of the new name to `old to new`, not to the old name's definition.
  void declare_renamings(std::span<const Token> tokens) {
    for (std::size_t at = find_outside_brackets(tokens, {"renaming"}) + 2; at + 1 < tokens.size();
         ++at) {
      const Span* old = page_.highlighting.at(tokens[at - 1].start);
      const Span* fresh = page_.highlighting.at(tokens[at + 1].start);
      const Span* keyword = page_.highlighting.at(tokens[at].start);
      if (tokens[at].is("to") && keyword != nullptr && keyword->module.empty() && old != nullptr &&
          !old->module.empty() && fresh != nullptr && !fresh->has_class({"Keyword"})) {
        const NodeId node = add_name(tokens[at + 1], tokens[at + 1].text);
        graph_.depend(node, whole_);
        link_span(node, *old);
      }
    }
  }

  void link_structure(std::size_t index) {
    const Statement& statement = outline_.statements[index];
    const NodeId node = entries_[index].node;
    graph_.depend(node, whole_);
    if (statement.parent) {
      graph_.depend(node, entries_[*statement.parent].node);
      if (statement.role == Role::Constructor) {
        graph_.depend(entries_[*statement.parent].node, node);
      }
    }
    for (const std::size_t owner : groups_.owners[index]) {
      graph_.depend(entries_[owner].node, node);
      graph_.depend(node, entries_[owner].node);
    }
    if (const std::size_t leader = groups_.leaders[index]; leader != index) {
      graph_.depend(node, entries_[leader].node, by_group);
      graph_.depend(entries_[leader].node, node, by_group);
    }
  }

  std::optional<NodeId> target_of(const Span& span) const {
    const auto page = shared_.pages.find(span.module);
    return page != shared_.pages.end() ? page->second.at(span.target) : std::nullopt;
  }

  void link_span(NodeId user, const Span& span) {
    if (span.module.empty() || span.has_class({"Module"})) {
      return;
    }
    if (const auto target = target_of(span)) {
      graph_.depend(user, *target);
    } else if (!shared_.safe_modules.contains(span.module)) {
      is_understood_ = false;
    }
  }

  void link_names(std::size_t index) {
    const std::span<const Token> tokens = tokens_of(index);
    const Statement& statement = outline_.statements[index];
    const NodeId node = entries_[index].node;
    for (const Span& span : spans_of(tokens)) {
      // In `a b : T`, neither name uses the other.
      if (span.module != page_.name || span.target != span.start) {
        link_span(node, span);
      }
    }
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const Span* span = page_.highlighting.at(tokens[at].start);
      if (tokens[at].is_any({"do", "⦇", "⦇⦈"}) ||
          (at > 0 && tokens[at - 1].is("(") && tokens[at].text.starts_with('|'))) {
        for (const std::string_view name : notation_names) {
          graph_.depend(node, word(name), by_notation);
        }
      } else if (span != nullptr && span->has_class({"Module"})) {
        if (at > 0 && tokens[at - 1].is_any({"{", ";"})) {
          graph_.depend(node, shared_.every_assumption, by_module);
        }
      } else if (statement.kind != Kind::Other && is_unresolved(tokens[at], span)) {
        graph_.depend(node, word(tokens[at].base_name()), by_notation);
      }
    }
  }

  static bool is_unresolved(const Token& token, const Span* span) {
    return token.kind == Token::Kind::Word &&
           (span == nullptr ||
            (span->module.empty() &&
             !span->has_class({"Keyword", "Symbol", "Number", "Bound", "Argument"})));
  }

  /// Something assumed inside a statement, which the statement rests on.
  NodeId add_part(std::size_t index, const Token& token, std::string label) {
    const NodeId node = graph_.add({std::move(label), page_.place(token)});
    graph_.depend(entries_[index].node, node);
    return entries_[index].parts.emplace_back(node);
  }

  std::string title_or(std::size_t index, std::string_view fallback) const {
    return entries_[index].title.empty() ? std::string(fallback) : entries_[index].title;
  }

  std::string qualified(const std::string& name) const { return page_.name + "." + name; }

  bool is_local_postulate(const Token& before, const Token& token) const {
    const bool is_bound_as_one =
        page_.binds(token) && page_.highlighting.at(token.start)->has_class({"Postulate"});
    return before.is("postulate") || (is_bound_as_one && !nodes_.names.contains(token.start));
  }

  void find_assumptions(std::size_t index) {
    const std::span<const Token> tokens = tokens_of(index);
    bool has_hole = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const Token& token = tokens[at];
      if (const auto pragma = as_unsafe_pragma(token)) {
        assume_pragma(index, token, *pragma);
      } else if (at > 0 && is_local_postulate(tokens[at - 1], token)) {
        assume(add_part(index, token, token.text),
               qualified(title_or(index, "_") + "." + token.text), Assumption::Kind::Axiom,
               "it is a postulate");
      } else if (const std::string_view gap = gap_at(token); !gap.empty() && !has_hole) {
        has_hole = true;
        assume(add_part(index, token, "?"), qualified(title_or(index, "?")), Assumption::Kind::Hole,
               gap);
      }
      const Span* span = page_.highlighting.at(token.start);
      uses_reflection_ = uses_reflection_ || token.text.starts_with("unquote") ||
                         (span != nullptr && span->has_class({"Macro"}));
    }
  }

  /// What is missing here, if anything.
  std::string_view gap_at(const Token& token) const {
    const Span* span = page_.highlighting.at(token.start);
    if (token.kind == Token::Kind::Hole) {
      return "it has a hole";
    }
    if (span != nullptr && span->has_class({"UnsolvedMeta", "UnsolvedConstraint"})) {
      return "Agda could not fill in part of it";
    }
    const bool lacks_cases = span != nullptr && span->has_class({"CoverageProblem"});
    return lacks_cases && page_.allows_holes ? "it leaves out cases" : "";
  }

  void assume_pragma(std::size_t index, const Token& token, const UnsafePragma& pragma) {
    const NodeId node = add_part(index, token, std::string(pragma.name));
    std::string name = title_or(index, pragma.name);
    if (pragma.reach == Reach::NextDeclaration) {
      if (outline_.statements[index].kind == Kind::Pragma) {
        const std::size_t next = skip_pragmas(outline_, index);
        name = title_or(next, pragma.name);
        graph_.depend(entries_[next].node, node);
      }
    } else if (const auto words = token.pragma_words(); words.size() > 1) {
      name = outline_.statements[index].prefix + std::string(words[1]);
    }
    if (pragma.reach == Reach::NamedDeclaration) {
      attach_to_named(node, token);
    }
    assume(node, qualified(name), Assumption::Kind::DisabledCheck, pragma.effect);
  }

  /// The name may have come from another module or under another name, and then uses of it
  /// lead elsewhere. So unless it is this page's own, the pragma joins the scope.
  void attach_to_named(NodeId pragma, const Token& token) {
    const std::span<const Span> spans = spans_of({&token, 1});
    const auto named = std::ranges::find(spans, page_.name, &Span::module);
    if (named != spans.end()) {
      const auto index = statement_at(outline_, named->target);
      if (index && outline_.statements[*index].kind != Kind::Open) {
        graph_.depend(entries_[*index].node, pragma);
        return;
      }
    }
    widen(scope_, {&pragma, 1});
    widen(nodes_.exported, {&pragma, 1});
  }

  void widen(NodeId& scope, std::span<const NodeId> additions) {
    const NodeId wider = graph_.add();
    graph_.depend(wider, scope);
    for (const NodeId addition : additions) {
      graph_.depend(wider, addition);
    }
    scope = wider;
  }

  void link_scope(std::size_t index) {
    Entry& entry = entries_[index];
    const Influence influence = influence_of(outline_.statements[index], tokens_of(index));
    entry.parts.push_back(entry.node);
    if (influence != Influence::None) {
      widen(scope_, entry.parts);
    }
    if (influence == Influence::Importers) {
      widen(nodes_.exported, entry.parts);
    }
    graph_.depend(entry.node, scope_, by_scope);
  }

  void cover_module() {
    std::vector<Assumption> blanket = page_.blanket;
    if (page_.allows_holes && (!nodes_.first_hole || uses_reflection_)) {
      blanket.push_back(*page_.allows_holes);
    }
    if (!is_understood_ || !page_.highlighting.agrees_with(outline_.tokens)) {
      blanket.push_back({page_.name,
                         Assumption::Kind::DisabledCheck,
                         {{page_.name, {page_.file.string(), 1, 1}}},
                         "it is not --safe, and assay could not follow all of its text"});
    }
    for (const Assumption& assumption : blanket) {
      const NodeId node = graph_.add(assumption.chain.back());
      graph_.depend(whole_, node);
      assume(node, assumption.name, assumption.kind, assumption.detail);
    }
  }

  Dependencies::Shared& shared_;
  Graph& graph_;
  const Page& page_;
  const Outline& outline_;
  Groups groups_;
  Dependencies::Nodes& nodes_;
  std::vector<Entry> entries_;
  /// Every statement depends on this.
  NodeId whole_;
  /// All so far that can act without being named.
  NodeId scope_;
  bool is_understood_ = true;
  bool uses_reflection_ = false;
};

}  // namespace

std::optional<NodeId> Dependencies::Nodes::at(std::size_t position) const {
  if (const auto name = names.find(position); name != names.end()) {
    return name->second;
  }
  const auto statement = statements.upper_bound(position);
  return statement != statements.end() ? std::optional(statement->second) : std::nullopt;
}

void Dependencies::add(const Page& page) { Linker(shared_, page).link(); }

Findings Dependencies::trace(const std::string& module,
                             std::span<const std::size_t> positions) const {
  std::vector<NodeId> claims;
  for (const std::size_t position : positions) {
    claims.push_back(shared_.pages.at(module).names.at(position));
  }
  return {shared_.graph.trace(claims), shared_.pages.at(module).first_hole};
}

}  // namespace assay::verify::agda
