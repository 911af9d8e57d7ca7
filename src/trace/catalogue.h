// The functions that a trace speaks of, and what each of their values means.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/files.h"
#include "trace/format.h"

namespace assay::trace {

using Value = std::uint64_t;

/// Stands for what was behind a null pointer, in another variant, or unreadable.
inline constexpr Value absent = 0xA55A'7AB5'E27A'B5E2;

/// One number or sequence that an argument, a result or a global variable holds or leads to.
struct Leaf {
  enum class Kind : std::uint8_t {
    Unsigned,
    Signed,
    Bool,
    Character,
    Float,
    /// An enumeration, or which variant a Rust enum holds.
    Choice,
    /// Whether a pointer is other than null.
    Presence,
    /// These two take `format::SequenceParts` values.
    Numbers,
    Text,
  };
  enum class Root : std::uint8_t { Argument, Result, Global };

  /// As source would name it: `out.len`, `result.Ok`.
  std::string path;
  Kind kind = Kind::Unsigned;
  /// Of the items, in a sequence.
  Kind item = Kind::Unsigned;
  std::uint8_t size = 0;
  Root root = Root::Argument;
  std::uint8_t parameter = 0;
  /// Pointers followed to reach it.
  std::uint8_t depth = 0;
  /// C does not say how long an array is, so this length is a guess from a neighbour.
  bool is_guessed = false;
  bool is_behind_raw_pointer = false;
  /// Its first value's place in an event, and in the state that values are coded against.
  std::uint32_t index = 0;
  std::uint32_t slot = 0;
  std::map<Value, std::string> names;

  bool is_sequence() const { return kind >= Kind::Numbers; }
  std::uint32_t width() const { return is_sequence() ? format::SequenceParts : 1; }
};

struct Function {
  /// With its path, in Rust.
  std::string name;
  /// The function that a closure is written in; otherwise the same as `name`.
  std::string owner;
  std::string file;
  int line = 0;
  int last_line = 0;
  bool is_rust = false;
  std::vector<Leaf> inputs;
  std::vector<Leaf> outputs;
};

struct Catalogue {
  std::uint64_t plan = 0;
  std::uint32_t slots = 0;
  std::vector<Function> functions;
};

/// Beside the traces that need it.
fs::path catalogue_file(const fs::path& folder, std::uint64_t plan);
void write_catalogue(const Catalogue& catalogue, const fs::path& folder);
/// Throws if it is missing or damaged.
Catalogue read_catalogue(const fs::path& folder, std::uint64_t plan);

/// How many values an event with these leaves has.
std::uint32_t count_values(std::span<const Leaf> leaves);
/// Of a leaf of kind `Float` and this size.
double as_real(Value value, std::uint8_t size);
/// The leaf's value as a person would write it; empty if it is absent.
std::string show_value(const Leaf& leaf, std::span<const Value> values);

}  // namespace assay::trace
