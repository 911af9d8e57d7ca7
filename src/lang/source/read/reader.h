// What the languages' readers share: one walk over a syntax tree, with its scopes and variables.
#pragma once

#include "base/source.h"
#include "lang/source/facts.h"
#include "lang/source/read/syntax.h"

namespace assay::source {

class Reader {
 public:
  Reader(const Source& source, Language language) : source_(source), language_(language) {}
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  Facts read(Node root);

 protected:
  /// Says whether to go on into its children.
  virtual bool visit(Node node, std::string_view kind) = 0;
  virtual void finish() {}

  /// Lasts while the walk is within the node that opened it.
  struct Scope {
    std::size_t depth = 0;
    std::string name;
    /// The type whose members are being defined.
    std::string owner;
    std::optional<std::uint32_t> function;
    ImportKind imports = ImportKind::Eager;
    bool is_test = false;
    boost::unordered_flat_map<std::string, std::string> variables;
  };

  Facts& facts() { return facts_; }
  Language language() const { return language_; }
  std::string_view text() const { return source_.text(); }
  /// The parent is 1.
  Node ancestor(std::size_t steps) const;
  Position position(Node node) const;

  Scope& scope() { return scopes_.back(); }
  Scope& open_scope(std::string_view name = {});
  Type& open_type(std::string_view name);
  /// Code that runs only when it is called.
  void open_closure();
  Function& open_function(std::string_view name, Node at, Node body);
  void add_parameter(std::string_view name, std::string_view type);
  void declare(std::string_view name, std::string_view type);
  /// Each name that it binds, with no known type, so that it hides any function of that name.
  void declare_pattern(Node pattern);
  /// The declared type of a variable of an open scope.
  const std::string* type_of(std::string_view variable) const;
  /// Of the type whose members are being defined.
  void add_field(std::string_view name, std::string_view type);

  Import& add_import(std::string_view specifier, Node at);
  /// `callee` is its text.
  void add_call(Node call, std::string_view callee, Node arguments);

 private:
  std::string target_of(std::string_view callee) const;
  Sort sort_of(Node value) const;
  Sort use_of_result() const;

  const Source& source_;
  Language language_;
  Facts facts_;
  std::span<const Node> path_;
  std::vector<Scope> scopes_{1};
};

/// The text between a literal's quotes.
std::string_view unquoted(Node literal);

std::unique_ptr<Reader> make_c_reader(const Source& source, Language language);
std::unique_ptr<Reader> make_go_reader(const Source& source, Language language);
std::unique_ptr<Reader> make_python_reader(const Source& source, Language language);
std::unique_ptr<Reader> make_rust_reader(const Source& source, Language language);
std::unique_ptr<Reader> make_script_reader(const Source& source, Language language);

}  // namespace assay::source
