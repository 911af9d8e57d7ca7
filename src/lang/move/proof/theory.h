// Move's values as terms.
//
// A solver sees only integers, truths and uninterpreted functions. A struct is a list of its
// fields. A vector or a map is a size and a C++ function from a key to an entry, so that updates
// fold away before any solver sees them. One that nothing is known of has an integer for its
// identity, of which its size and entries are functions. What is true of an entry is said when the
// entry is first read, which keeps most problems free of quantifiers.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "lang/move/model/model.h"
#include "smt/term.h"

namespace assay::move::proof {

using smt::Number;
using smt::Term;

/// What is outside the subset. It makes one function's verdict unknown.
struct Unsupported : std::runtime_error {
  explicit Unsupported(const std::string& what, Span where = {})
      : runtime_error(what), span(where) {}
  Span span;
};

struct Datum;
using Symbolic = std::shared_ptr<const Datum>;

struct Entry {
  /// Of a map.
  Term is_present;
  Symbolic value;
};

struct Collection {
  std::function<Entry(const Symbolic& key)> find;
  /// Equal for equal collections, and only for those. It is set when first needed.
  Term identity;
  /// What has been read, by the key's leaves.
  std::map<std::vector<std::size_t>, std::pair<Symbolic, Entry>> read;
};

/// Where a mutable reference may lead.
struct Target {
  /// A field, in each variant that has it; or else an entry.
  struct Hop {
    std::vector<std::size_t> slots;
    Symbolic key;
    friend bool operator==(const Hop&, const Hop&) = default;
  };

  Term guard;
  std::size_t cell = 0;
  /// If set, the root is this resource rather than the cell.
  const Type* resource = nullptr;
  Term address;
  /// The cell, or all resources of that type, when it was borrowed.
  Symbolic before;
  std::vector<Hop> path;

  bool has_root_of(const Target& other) const {
    return cell == other.cell && resource == other.resource && address == other.address;
  }
};

/// An immutable reference is the value that it refers to, which cannot change while it lives.
struct Datum {
  enum class Form : std::uint8_t { Scalar, Record, Vector, Map, Reference };

  Form form = Form::Scalar;
  const Type* type = nullptr;
  /// The value, the variant or the size.
  Term term;
  /// Those of all variants, one after another. A range and a tuple are records too.
  std::vector<Symbolic> fields;
  std::shared_ptr<Collection> collection;
  std::vector<Target> targets;
};

/// A field of some variant.
struct Slot {
  std::uint32_t variant = 0;
  std::string_view name;
  const Type* type = nullptr;
};

Number to_number(const Integer& integer);
std::optional<Integer> to_integer(const Number& number);
smt::Range range_of(Width width);
/// Differs for any two types.
std::string key_of(const Type* type);
std::string key_of(Types types);

class Theory {
 public:
  struct Options {
    /// Keeps to inputs with vectors this short, and spells quantifiers over ranges out. A solution
    /// is then still one of the whole problem, but that there is none says nothing.
    std::optional<unsigned> bound;
    std::function<bool(const Struct&)> is_map;
    /// A struct's own invariants, if they are assumed.
    std::function<Term(const Symbolic&)> invariants;
  };

  Theory(TypeTable& types, Options options);

  Term truth(bool value) { return terms_.truth(value); }
  Term number(Number value) { return terms_.number(std::move(value)); }
  smt::Terms& terms() { return terms_; }
  TypeTable& types() const { return types_; }
  const std::optional<unsigned>& bound() const { return options_.bound; }
  /// True of every input, or a limit under a bound. It is closed over its bound variables.
  void define(Term fact);
  Term facts() const { return facts_; }
  std::string fresh_name();

  std::vector<Slot> slots_of(const Type* type) const;
  bool is_map(const Type* type) const;
  static Symbolic scalar(const Type* type, Term term);
  static Symbolic record(const Type* type, Term variant, std::vector<Symbolic> fields);
  Symbolic pack(const Type* type, std::uint32_t variant, std::span<const Symbolic> fields);
  Symbolic constant(const Type* type, const ConstantValue& value);
  /// A function of the arguments, of which nothing is known.
  Symbolic unknown(const Type* type, const std::string& name,
                   const std::vector<Term>& arguments = {});
  /// The same, but a value of its type. An input also keeps to the bound.
  Symbolic any(const Type* type, const std::string& name, const std::vector<Term>& arguments = {},
               bool is_input = false);
  Symbolic unspecified(const Type* type) { return unknown(type, "unspecified"); }
  /// Any value that `variables` can be given. They are added to the list.
  Symbolic quantified(const Type* type, std::vector<Term>& variables);
  /// Whether it is a value of its type.
  Term is_valid(const Symbolic& value, bool is_input = false);

  Symbolic choose(Term condition, const Symbolic& if_true, const Symbolic& if_false);
  Term equal(const Symbolic& left, const Symbolic& right);
  /// Terms that are equal just when the values are.
  std::vector<Term> leaves(std::span<const Symbolic> values);
  Term for_each_index(Term from, Term to, const std::function<Term(Term)>& holds);

  /// The slots of that name, and of that type if one is given.
  std::vector<std::size_t> slots_named(const Type* owner, std::string_view name,
                                       const Type* type = nullptr) const;
  Symbolic get(const Symbolic& owner, const Target::Hop& hop);
  Symbolic set(const Symbolic& owner, const Target::Hop& hop, const Symbolic& value);

  // collections.cpp
  Symbolic vector(const Type* type, std::vector<Symbolic> items);
  Symbolic vector(const Type* type, Term size, std::function<Symbolic(Term)> element);
  Symbolic at(const Symbolic& vector, Term index);
  /// Empty unless the ends are in order and within the vector.
  Symbolic slice(const Symbolic& vector, Term from, Term to);
  Symbolic join(const Symbolic& left, const Symbolic& right);
  /// With `items` in the place of a slice.
  Symbolic splice(const Symbolic& vector, Term from, Term to, const Symbolic& items);
  Symbolic reverse(const Symbolic& vector);
  Term contains(const Symbolic& vector, const Symbolic& item);
  /// The first place of the item, or -1.
  Term index_of(const Symbolic& vector, const Symbolic& item);
  Symbolic map(const Type* type, Term size, std::function<Entry(const Symbolic&)> find);
  Symbolic empty_map(const Type* type);
  Entry find(const Symbolic& collection, const Symbolic& key);
  Symbolic without(const Symbolic& map, const Symbolic& key);

  // arithmetic.cpp
  /// Without bounds. `width` is the most bits that a shift may need to move by.
  Term compute(Operator op, Term left, Term right, unsigned width);
  static Term compare(Operator op, Term left, Term right);

 private:
  using Leaf = std::function<Term(const std::string& path, const smt::Sort&)>;

  Symbolic build(const Type* type, const std::string& path, const Leaf& leaf);
  std::optional<smt::Range> scalar_range(const Type* type) const;
  void add_leaves(const Symbolic& value, std::vector<Term>& into);
  Symbolic merge_references(Term condition, const Symbolic& if_true, const Symbolic& if_false);
  std::string shape_of(const Type* type) const;

  // collections.cpp
  Symbolic identified(const Type* type, Term identity);
  Term identity_of(const Symbolic& collection);
  Term has_valid_entries(const Type* type, Term identity);
  Term for_each_key(const Symbolic& collection, const std::function<Term(const Symbolic&)>& holds);
  Term agree_at(const Symbolic& left, const Symbolic& right, const Symbolic& key);
  Term equal_collections(const Symbolic& left, const Symbolic& right);
  Term have_same_entries(const Symbolic& left, const Symbolic& right);
  void tell_apart(const Type* type, Term left, Term right);
  Term same_key(const Symbolic& left, const Symbolic& right);

  // arithmetic.cpp
  Term shift(Operator op, Term left, Term right, unsigned width);
  Term bit_and(Term left, Term right);

  TypeTable& types_;
  Options options_;
  smt::Terms terms_;
  Term facts_ = terms_.truth(true);
  std::set<std::size_t> defined_;
  std::size_t names_ = 0;
  std::map<std::pair<const Type*, std::size_t>, Symbolic> identified_;
  std::set<std::pair<std::size_t, std::size_t>> told_apart_;
  /// The ground identities that have been keys or arguments, by shape.
  std::map<std::string, std::vector<Term>> keys_;
};

}  // namespace assay::move::proof
