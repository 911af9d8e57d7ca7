#include "trace/binary.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <fmt/ranges.h>
#include <gelf.h>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/error.h"
#include "base/text.h"

namespace assay::trace {
namespace {

constexpr int deepest_scope = 200;

std::string_view text_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute));
  return text == nullptr ? "" : text;
}

/// `Stack<i32>` and `push<T>` lose their arguments.
std::string_view plain_name(std::string_view name) { return name.substr(0, name.find('<', 1)); }

std::string joined(std::string_view scope, std::string_view name) {
  return scope.empty() ? std::string(name) : fmt::format("{}::{}", scope, name);
}

/// DWARF calls an `impl` block `{impl#3}`. Its type is that of `self`, or else the one made.
std::string implementer_of(Dwarf_Die& function) {
  std::optional<Dwarf_Die> type = entry_of(function, DW_AT_type);
  for (Dwarf_Die& child : children_of(function)) {
    if (dwarf_tag(&child) == DW_TAG_formal_parameter && name_of(child) == "self") {
      type = entry_of(child, DW_AT_type);
    }
  }
  std::string_view name = type ? name_of(*type) : "";
  for (const std::string_view wrapper : {"&mut ", "&", "Result<", "Option<"}) {
    name.remove_prefix(name.starts_with(wrapper) ? wrapper.size() : 0);
  }
  const auto parts = split(name.substr(0, name.find_first_of("<>,([")), ":");
  return parts.empty() ? "" : std::string(parts.back());
}

class UnitReader {
 public:
  UnitReader(Dwarf_Die& unit, const Binary::Filter& wanted, const Binary::Visitor& visit)
      : unit_(unit), folder_(text_of(unit, DW_AT_comp_dir)), wanted_(wanted), visit_(visit) {}

  void read(std::vector<Defined>& found) {
    // Libraries that were built elsewhere, Rust's own above all, hold none of the user's code.
    if (!wanted_(folder_) && !wanted_((folder_ / name_of(unit_)).lexically_normal())) {
      return;
    }
    walk(unit_, "", 0);
    const std::size_t first = found.size();
    for (Dwarf_Die& entry : bodies_) {
      add(entry, found);
    }
    std::ranges::sort(found.begin() + first, found.end(), {}, &Defined::address);
    find_last_lines(std::span(found).subspan(first));
  }

 private:
  void walk(Dwarf_Die& parent, const std::string& scope, int depth) {
    for (Dwarf_Die& entry : children_of(parent)) {
      const int tag = dwarf_tag(&entry);
      if (visit_) {
        visit_(entry, scope);
      }
      if (tag == DW_TAG_subprogram) {
        scopes_[dwarf_dieoffset(&entry)] = scope;
        if (dwarf_hasattr(&entry, DW_AT_low_pc) != 0) {
          bodies_.push_back(entry);
        }
        if (scope.ends_with('}') && !name_of(entry).starts_with('{') &&
            implementers_[scope].empty()) {
          implementers_[scope] = implementer_of(entry);
        }
      } else if (depth < deepest_scope &&
                 (tag == DW_TAG_namespace || tag == DW_TAG_structure_type ||
                  tag == DW_TAG_enumeration_type || tag == DW_TAG_union_type)) {
        walk(entry, joined(scope, plain_name(name_of(entry))), depth + 1);
      }
    }
  }

  void add(Dwarf_Die& entry, std::vector<Defined>& found) {
    Dwarf_Addr low = 0;
    Dwarf_Addr high = 0;
    Defined defined{.function = {.file = file_of(entry)}, .entry = entry};
    if (dwarf_lowpc(&entry, &low) != 0 || dwarf_highpc(&entry, &high) != 0 || low == 0 ||
        name_of(entry).empty() || !wanted_(defined.function.file)) {
      return;
    }
    defined.address = low;
    defined.size = high - low;
    Function& function = defined.function;
    dwarf_decl_line(&entry, &function.line);
    function.last_line = function.line;
    function.is_rust = dwarf_srclang(&unit_) == DW_LANG_Rust;
    function.name = function.is_rust ? rust_path(entry) : std::string(name_of(entry));
    function.owner = function.name.substr(0, function.name.find("::{"));
    found.push_back(std::move(defined));
  }

  /// Not `dwarf_decl_file`, which takes DWARF 5's file 0 for none.
  std::string file_of(Dwarf_Die& entry) {
    Dwarf_Files* files = nullptr;
    const auto number = number_of(entry, DW_AT_decl_file);
    const char* name = number && dwarf_getsrcfiles(&unit_, &files, nullptr) == 0
                           ? dwarf_filesrc(files, *number, nullptr, nullptr)
                           : nullptr;
    return name == nullptr ? fs::path() : (folder_ / name).lexically_normal();
  }

  std::string rust_path(Dwarf_Die& entry) {
    Dwarf_Die declaration = entry_of(entry, DW_AT_abstract_origin).value_or(entry);
    declaration = entry_of(declaration, DW_AT_specification).value_or(declaration);
    std::string path;
    for (const std::string_view part : split(scopes_[dwarf_dieoffset(&declaration)], ":")) {
      const std::string name =
          part.starts_with("{impl") ? implementers_[joined(path, part)] : std::string(part);
      path = name.empty() ? path : joined(path, name);
    }
    return joined(path, plain_name(name_of(entry)));
  }

  void find_last_lines(std::span<Defined> functions) {
    Dwarf_Lines* lines = nullptr;
    std::size_t count = 0;
    if (functions.empty() || dwarf_getsrclines(&unit_, &lines, &count) != 0) {
      return;
    }
    // A return is on the closing brace, whereas other rows may be in a macro's definition.
    for (std::size_t index = 0; index < count; ++index) {
      Dwarf_Line* row = dwarf_onesrcline(lines, index);
      Dwarf_Addr address = 0;
      int line = 0;
      dwarf_lineaddr(row, &address);
      dwarf_lineno(row, &line);
      const auto after = std::ranges::upper_bound(functions, address, {}, &Defined::address);
      if (after == functions.begin() || address >= after[-1].address + after[-1].size) {
        continue;
      }
      Function& function = after[-1].function;
      const char* file = dwarf_linesrc(row, nullptr, nullptr);
      if (line > function.last_line && file != nullptr &&
          (folder_ / file).lexically_normal() == function.file) {
        function.last_line = line;
      }
    }
  }

  Dwarf_Die& unit_;
  fs::path folder_;
  const Binary::Filter& wanted_;
  const Binary::Visitor& visit_;
  boost::unordered_flat_map<Dwarf_Off, std::string> scopes_;
  boost::unordered_flat_map<std::string, std::string> implementers_;
  std::vector<Dwarf_Die> bodies_;
};

Elf* open_elf(const Descriptor& file) {
  elf_version(EV_CURRENT);
  return elf_begin(file.get(), ELF_C_READ_MMAP, nullptr);
}

}  // namespace

Binary::Binary(const fs::path& file)
    : file_(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)),
      elf_(open_elf(file_), elf_end),
      dwarf_(elf_ ? dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr) : nullptr, dwarf_end) {
  if (elf_kind(elf_.get()) != ELF_K_ELF) {
    throw Error("cannot read {} as a program", file.string());
  }
}

std::string Binary::build_id() const {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(elf_.get(), &bytes);
  if (size <= 0) {
    return "-";
  }
  const std::size_t most = (sizeof(format::PlannedModule::build_id) - 1) / 2;
  const std::span id(static_cast<const std::uint8_t*>(bytes), std::min<std::size_t>(size, most));
  return fmt::format("{:02x}", fmt::join(id, ""));
}

Binary::Section Binary::section(std::string_view name) const {
  std::size_t names = 0;
  elf_getshdrstrndx(elf_.get(), &names);
  for (Elf_Scn* each = nullptr; (each = elf_nextscn(elf_.get(), each)) != nullptr;) {
    GElf_Shdr head{};
    gelf_getshdr(each, &head);
    const char* own = elf_strptr(elf_.get(), names, head.sh_name);
    const Elf_Data* data = own != nullptr && own == name ? elf_rawdata(each, nullptr) : nullptr;
    if (data != nullptr && data->d_buf != nullptr) {
      return {head.sh_addr, {static_cast<const char*>(data->d_buf), data->d_size}};
    }
  }
  return {};
}

std::vector<Symbol> Binary::symbols() const {
  std::vector<Symbol> found;
  for (Elf_Scn* each = nullptr; (each = elf_nextscn(elf_.get(), each)) != nullptr;) {
    GElf_Shdr head{};
    gelf_getshdr(each, &head);
    Elf_Data* data = head.sh_type == SHT_SYMTAB ? elf_getdata(each, nullptr) : nullptr;
    GElf_Sym symbol{};
    for (int index = 0; data != nullptr && gelf_getsym(data, index, &symbol) != nullptr; ++index) {
      const char* name = elf_strptr(elf_.get(), head.sh_link, symbol.st_name);
      if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF &&
          name != nullptr) {
        found.push_back(
            {name, symbol.st_value, symbol.st_size, GELF_ST_BIND(symbol.st_info) != STB_LOCAL});
      }
    }
  }
  return found;
}

std::vector<Defined> Binary::functions(const Filter& wanted, const Visitor& visit) const {
  std::vector<Defined> found;
  Dwarf_CU* unit = nullptr;
  Dwarf_Die entry{};
  while (dwarf_ &&
         dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr, &entry, nullptr) == 0) {
    UnitReader(entry, wanted, visit).read(found);
  }
  std::ranges::stable_sort(found, {}, &Defined::address);
  const auto repeats = std::ranges::unique(found, {}, &Defined::address);
  found.erase(repeats.begin(), repeats.end());
  return found;
}

bool is_linked_binary(const fs::path& file) {
  constexpr std::size_t type_at = offsetof(Elf64_Ehdr, e_type);
  const std::string head = read_head(file, type_at + 1);
  return head.size() > type_at && head.starts_with(ELFMAG) &&
         (head[type_at] == ET_EXEC || head[type_at] == ET_DYN);
}

std::string_view name_of(Dwarf_Die& entry) { return text_of(entry, DW_AT_name); }

std::optional<std::uint64_t> number_of(Dwarf_Die& entry, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Word number = 0;
  return dwarf_formudata(dwarf_attr_integrate(&entry, attribute, &found), &number) == 0
             ? std::optional(number)
             : std::nullopt;
}

std::optional<Dwarf_Die> entry_of(Dwarf_Die& entry, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Die target;
  return dwarf_formref_die(dwarf_attr_integrate(&entry, attribute, &found), &target) != nullptr
             ? std::optional(target)
             : std::nullopt;
}

std::vector<Dwarf_Die> children_of(Dwarf_Die& entry) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int ended = dwarf_child(&entry, &child); ended == 0;
       ended = dwarf_siblingof(&child, &child)) {
    children.push_back(child);
  }
  return children;
}

}  // namespace assay::trace
