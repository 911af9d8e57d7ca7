// An executable or shared library, and the functions that its DWARF describes.
#pragma once

#include <elfutils/libdw.h>

#include <functional>
#include <memory>
#include <span>

#include "trace/catalogue.h"

namespace assay::trace {

/// A function with code.
struct Defined {
  /// Its name and place; no leaves.
  Function function;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  Dwarf_Die entry{};
};

struct Symbol {
  std::string name;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  bool is_global = false;
};

class Binary {
 public:
  struct Section {
    std::uint64_t address = 0;
    std::string_view bytes;
  };

  /// Throws if it is not ELF.
  explicit Binary(const fs::path& file);

  /// In hexadecimal; `-` if it has none.
  std::string build_id() const;
  Section section(std::string_view name) const;
  /// The functions in its symbol table.
  std::vector<Symbol> symbols() const;

  using Filter = std::function<bool(const fs::path&)>;
  /// Sees every entry outside functions, with the path of names that it is nested in.
  using Visitor = std::function<void(Dwarf_Die&, std::string_view scope)>;
  /// By address, of those whose source file is `wanted`. Their entries last as long as this object.
  std::vector<Defined> functions(const Filter& wanted, const Visitor& visit = {}) const;

 private:
  Descriptor file_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
};

/// Whether the file is an executable or a shared library.
bool is_linked_binary(const fs::path& file);

// Attributes, looked for in an entry's declaration too.
std::string_view name_of(Dwarf_Die& entry);
std::optional<std::uint64_t> number_of(Dwarf_Die& entry, unsigned attribute);
std::optional<Dwarf_Die> entry_of(Dwarf_Die& entry, unsigned attribute);
std::vector<Dwarf_Die> children_of(Dwarf_Die& entry);

}  // namespace assay::trace
