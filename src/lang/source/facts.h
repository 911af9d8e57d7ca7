// What one source file says, before anything is known of the others. Whatever the language, the
// parts of a qualified name are joined by dots.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lang/source/language.h"
#include "lang/source/types.h"

namespace assay::source {

struct Position {
  int line = 0;
  int column = 0;
  friend auto operator<=>(Position, Position) = default;
};

/// From the tightest tie to the loosest. `Submodule` is Rust's `mod x;`, which only nests a file.
enum class ImportKind : std::uint8_t { Eager, Lazy, TypeOnly, Submodule };

inline constexpr std::string_view every_name = "*";

struct Binding {
  /// `every_name` for a wildcard.
  std::string local;
  /// Empty for the module itself.
  std::string remote;
};

struct Import {
  /// As written. Empty if it is computed when the program runs.
  std::string specifier;
  std::vector<Binding> names;
  ImportKind kind = ImportKind::Eager;
  Position at;
  /// The qualified name of what encloses it.
  std::string scope;
  /// A Rust path in code, which need not name a module at all.
  bool is_mention = false;
  /// TypeScript drops it unless told otherwise, since none of its names is used as a value.
  bool is_elidable = false;
};

struct Function {
  std::string name;
  Position at;
  /// Types as written, without the receiver's. Empty where none is written.
  std::vector<std::string> parameters;
  std::vector<std::string> results;
  std::uint32_t body_begin = 0;
  std::uint32_t body_end = 0;
  /// The offset at which a first statement could be inserted.
  std::uint32_t entry = 0;
  bool is_test = false;
  /// C's `static`.
  bool is_file_local = false;
  bool is_async = false;
  /// `return` takes no value: a constructor, a setter, a generator.
  bool returns_bare = false;
  bool has_expression_body = false;
};

struct Call {
  std::uint32_t caller = 0;
  /// With a receiver replaced by its type. Empty if the callee is a value of no known type.
  std::string target;
  /// The callee's last name, as written.
  std::string word;
  /// Those that are given by position.
  std::vector<Sort> arguments;
  /// What the result is declared to be.
  Sort use = Sort::Unknown;
  Position at;
};

struct Type {
  std::string name;
  std::vector<std::string> bases;
  boost::unordered_flat_map<std::string, std::string> fields;
};

struct Facts {
  std::vector<Import> imports;
  std::vector<Function> functions;
  std::vector<Call> calls;
  std::vector<Type> types;
  /// From the name under which a script exports something to its own name for it.
  boost::unordered_flat_map<std::string, std::string> exports;
  /// Rust's inline modules, and its items other than functions and types.
  std::vector<std::string> modules;
  std::vector<std::string> items;
  /// Go's package clause.
  std::string package;
  /// The first place that the grammar could not follow. The rest of the file is still read.
  std::optional<Position> syntax_error;
};

}  // namespace assay::source
