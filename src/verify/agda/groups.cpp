#include "verify/agda/groups.h"

#include <algorithm>
#include <set>

#include "verify/agda/pragmas.h"

namespace assay::verify::agda {
namespace {

using Kind = Statement::Kind;

/// The tokens among which the defined name stands. Dot patterns are left out: they only use names.
std::vector<const Token*> left_hand_side(const Outline& outline, const Statement& statement) {
  const std::span<const Token> tokens = outline.tokens_of(statement);
  if (statement.kind == Kind::Data || statement.kind == Kind::Record) {
    return {&tokens[std::min<std::size_t>(1, tokens.size() - 1)]};
  }
  std::vector<const Token*> side;
  if (statement.kind != Kind::Clause && statement.kind != Kind::Unquote) {
    return side;
  }
  const std::size_t end = find_outside_brackets(tokens, {"=", "with", "rewrite", "where"});
  int dotted_depth = 0;
  for (std::size_t at = 0; at < end; ++at) {
    if (dotted_depth > 0 || (at > 1 && tokens[at - 1].is("."))) {
      dotted_depth += tokens[at].nesting();
    } else {
      side.push_back(&tokens[at]);
    }
  }
  return side;
}

class Grouper {
 public:
  explicit Grouper(const Page& page) : page_(page), statements_(page.outline.statements) {
    groups_.owners.resize(statements_.size());
    ends_.resize(statements_.size());
  }

  Groups find() && {
    for (std::size_t index = 0; index < statements_.size(); ++index) {
      find_owners(index);
    }
    std::size_t leader = 0;
    std::size_t end = 0;
    for (std::size_t index = 0; index < statements_.size(); ++index) {
      leader = index < end ? leader : index;
      end = std::max({end, ends_[index], own_end(index)});
      groups_.leaders.push_back(leader);
    }
    return std::move(groups_);
  }

 private:
  const Token& token(std::size_t index) const { return page_.outline.tokens[index]; }

  void attach(std::size_t index, std::size_t owner) {
    groups_.owners[index].push_back(owner);
    ends_[owner] = index + 1;
  }

  void find_owners(std::size_t index) {
    const Statement& statement = statements_[index];
    for (const Token* word : left_hand_side(page_.outline, statement)) {
      const Span* span = page_.highlighting.at(word->start);
      if (span == nullptr || span->module != page_.name ||
          !span->has_class({"Function", "Macro", "Datatype", "Record"})) {
        continue;
      }
      const auto owner = statement_at(page_.outline, span->target);
      if (owner && *owner < index && statements_[*owner].kind != Kind::Open) {
        attach(index, *owner);
        defined_.insert(span->target);
      }
    }
    if (statement.kind == Kind::Clause && groups_.owners[index].empty() && previous_) {
      attach_unlinked(index, *previous_);
    }
    previous_ = statement.kind == Kind::Pragma ? previous_ : index;
  }

  /// `... | p = e` and `_ = e` name nothing, and `x = e` needs no signature.
  void attach_unlinked(std::size_t index, std::size_t previous) {
    const Token& first = token(statements_[index].first);
    const Token& before = token(statements_[previous].first);
    if (first.is("_") && before.is("_") && statements_[previous].kind == Kind::Signature) {
      attach(index, previous);
      defined_.insert(before.start);
    } else if (!first.is("_") && !page_.binds(first)) {
      attach(index, previous);
    }
  }

  bool awaits_definition(const Statement& statement) const {
    const bool is_type = statement.kind == Kind::Data || statement.kind == Kind::Record;
    const bool is_forward = is_type ? !token(statement.last - 1).is("where")
                                    : statement.kind == Kind::Signature &&
                                          statement.role == Statement::Role::Definition;
    return is_forward && std::ranges::any_of(statement.names, [&](std::size_t name) {
             return !defined_.contains(token(name).start);
           });
  }

  /// How far the statement's group must reach on its own account.
  std::size_t own_end(std::size_t index) const {
    const Statement& statement = statements_[index];
    // Agda found its definition, so it is somewhere that we could not tell.
    if (awaits_definition(statement)) {
      return statements_.size();
    }
    const auto pragma = as_unsafe_pragma(token(statement.last - 1));
    if (pragma && pragma->reach == UnsafePragma::Reach::NextDeclaration) {
      return statements_[skip_pragmas(page_.outline, index + 1)].end;
    }
    const bool is_one_group = statement.kind == Kind::Data || statement.kind == Kind::Record ||
                              token(statement.first).is("mutual");
    return is_one_group ? statement.end : index + 1;
  }

  const Page& page_;
  const std::vector<Statement>& statements_;
  Groups groups_;
  std::vector<std::size_t> ends_;
  /// The positions of the names whose definitions were found.
  std::set<std::size_t> defined_;
  std::optional<std::size_t> previous_;
};

}  // namespace

Groups find_groups(const Page& page) { return Grouper(page).find(); }

std::optional<std::size_t> statement_at(const Outline& outline, std::size_t position) {
  const auto found = std::ranges::upper_bound(
      outline.statements, position, {},
      [&](const Statement& statement) { return outline.tokens[statement.last - 1].end; });
  if (found == outline.statements.end()) {
    return std::nullopt;
  }
  return static_cast<std::size_t>(found - outline.statements.begin());
}

std::size_t skip_pragmas(const Outline& outline, std::size_t statement) {
  const std::size_t last = outline.statements.size() - 1;
  while (statement < last && outline.statements[statement].kind == Kind::Pragma) {
    ++statement;
  }
  return std::min(statement, last);
}

}  // namespace assay::verify::agda
