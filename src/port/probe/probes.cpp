#include "port/probe/probes.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <bitset>

#include "base/text.h"

namespace assay::port {
namespace {

using namespace trace::format;
using trace::Leaf;

constexpr std::size_t most_leaves_for_variable = 56;
constexpr std::size_t most_leaves = 128;
constexpr std::size_t most_visits = 2000;
constexpr std::size_t cells = 256;
constexpr std::uint64_t largest_item = 256;
constexpr int deepest = 3;
constexpr std::uint8_t word = 8;

struct Location {
  std::vector<Piece> pieces;
  std::uint64_t offset = 0;

  Location moved(std::uint64_t by) const { return {pieces, offset + by}; }
};

Location in_memory(std::uint8_t cell) { return {{{.cell = cell}}}; }

/// An integer that may say how long a neighbouring array is.
struct Count {
  std::string name;
  const Type* type;
  Location location;
};

struct Item {
  const Type* type = nullptr;
  Location location;
  /// The path, root, parameter and depth so far.
  Leaf leaf;
  /// The function can change it where its caller will see.
  bool is_shared = false;
  bool is_read_only = false;
  std::vector<Count> counts;
  std::uint8_t first_bit = 0;
  std::uint8_t bits = 0;

  Item part(const Type& inner, Location where, std::string_view suffix) const {
    Item item{&inner, std::move(where), leaf, is_shared, is_read_only};
    item.leaf.path += suffix;
    return item;
  }
};

bool is_integer(const Type& type) {
  return type.kind == Type::Kind::Scalar && type.size <= word &&
         (type.scalar == Leaf::Kind::Unsigned || type.scalar == Leaf::Kind::Signed);
}

bool is_like_a_length(std::string_view name) {
  static const RE2 wanted(R"((?i)len|size|sz$|count|cnt|used|^top$|^n$|^argc$|^n)");
  static const RE2 unwanted("(?i)cap|alloc|max|min|^n(ext|ew|ode$|ame$|eg|o_|ow)");
  return RE2::PartialMatch(name, wanted) && !RE2::PartialMatch(name, unwanted);
}

/// Of the neighbours of the one at `index`, the nearest two that may be its length.
std::vector<Count> counts_near(std::span<const Count> all, std::size_t index, bool is_rust) {
  std::vector<Count> found;
  for (std::size_t distance = 1; distance < std::min<std::size_t>(all.size(), 8); ++distance) {
    for (const std::size_t other : {index + distance, index - distance}) {
      if (other < all.size() && found.size() < 2 && is_integer(*all[other].type) &&
          (is_like_a_length(all[other].name) ||
           (!is_rust && other == index + 1 && all[other].type->size == word))) {
        found.push_back(all[other]);
      }
    }
  }
  return found;
}

bool is_library(const Type& type) {
  const auto crate = type.scope.substr(0, type.scope.find(':'));
  return crate == "core" || crate == "alloc" || crate == "std" || crate == "hashbrown";
}

/// Handles and machinery, whose insides no other language has.
bool is_opaque(const Type& type) {
  static const RE2 machinery(
      "^(std::(io|fs|sys|os|env|thread|process|hash)|core::(fmt|iter|slice::iter|str::iter))");
  return RE2::PartialMatch(type.scope, machinery) || type.name.starts_with("_IO_") ||
         type.name.starts_with("__") || type.name.starts_with("&dyn ") ||
         type.name.starts_with("&mut dyn ");
}

/// The number inside any wrappers and arrays, or null.
const Type* number_in(const Type& type) {
  if (type.kind == Type::Kind::Array) {
    return number_in(*type.target);
  }
  if (const auto fields = type.fields(); type.kind == Type::Kind::Struct && fields.size() == 1) {
    return number_in(*fields[0]->type);
  }
  return type.kind == Type::Kind::Scalar && type.size <= word ? &type : nullptr;
}

const Member* member_named(const Type& type, std::string_view name) {
  const auto found = std::ranges::find(type.members, name, &Member::name);
  return found == type.members.end() ? nullptr : &*found;
}

std::optional<std::uint64_t> offset_of_pointer(const Type& type) {
  for (const Member* field : type.fields()) {
    if (const auto offset = offset_of_pointer(*field->type)) {
      return field->offset + *offset;
    }
  }
  return type.kind == Type::Kind::Pointer ? std::optional(0) : std::nullopt;
}

class Walker {
 public:
  Walker(bool is_rust, bool is_return, std::map<std::string, std::uint32_t>& slots,
         std::uint32_t& slot_count)
      : is_rust_(is_rust), is_return_(is_return), slots_(slots), slot_count_(slot_count) {}

  Probe walk(std::span<const Variable> variables) {
    std::vector<Count> arguments;
    for (const Variable& variable : variables) {
      Location location{variable.place.pieces};
      for (Piece& piece : location.pieces) {
        if (is_return_ && variable.root == Leaf::Root::Argument && piece.is_register) {
          piece.cell = RegistersAtEntry;
        }
      }
      // The vector registers are not kept from the entry, and lead nowhere.
      std::erase_if(location.pieces, [](const Piece& piece) {
        return piece.cell == RegistersAtEntry && piece.offset >= std::int64_t{Rax} * word;
      });
      if (variable.place.is_indirect) {
        location = in_memory(load(location, word));
      }
      arguments.push_back({variable.name, variable.type, location});
    }
    for (std::size_t index = 0; index < variables.size(); ++index) {
      const Leaf::Root root = variables[index].root;
      if (is_return_ || root != Leaf::Root::Result) {
        queue_.push_back({.type = arguments[index].type,
                          .location = arguments[index].location,
                          .leaf = {.path = arguments[index].name,
                                   .root = root,
                                   .parameter = static_cast<std::uint8_t>(index)},
                          .is_shared = root != Leaf::Root::Argument,
                          .counts = counts_near(arguments, index, is_rust_)});
      }
    }
    for (std::size_t visits = 0; !queue_.empty() && visits < most_visits; ++visits) {
      const Item item = std::move(queue_.front());
      queue_.pop_front();
      if (has_room(item)) {
        visit(item);
      }
    }
    drop_needless_steps();
    return std::move(probe_);
  }

 private:
  bool has_room(const Item& item) {
    return probe_.leaves.size() < most_leaves && next_cell_ + 16 < cells &&
           counts_[item.leaf.parameter] < most_leaves_for_variable &&
           !(is_return_ && item.is_read_only && item.leaf.root != Leaf::Root::Result);
  }

  /// A value that no piece holds is read from a cell that stays 0.
  static Step step_at(Action action, const Location& location, std::uint64_t size) {
    Step step{.action = action, .size = static_cast<std::uint8_t>(size), .from = cells - 1};
    for (const Piece& piece : location.pieces) {
      if (location.offset >= piece.begin && location.offset < piece.end) {
        step.from = piece.cell;
        step.offset = static_cast<std::int32_t>(piece.offset + location.offset - piece.begin);
      }
    }
    return step;
  }

  std::uint8_t compute(Step step) {
    step.to = static_cast<std::uint8_t>(std::min(next_cell_++, cells - 2));
    probe_.steps.push_back(step);
    return step.to;
  }

  std::uint8_t load(const Location& location, std::uint64_t size) {
    return compute(step_at(Action::Load, location, size));
  }

  /// What a return cannot have changed is not recorded again.
  bool is_wanted(const Item& item) { return (!is_return_ || item.is_shared) && has_room(item); }

  void record(const Item& item, Leaf leaf, Step step) {
    if (!is_wanted(item)) {
      return;
    }
    leaf.size = step.size;
    leaf.index = count_values(probe_.leaves);
    const auto [slot, is_new] = slots_.emplace(
        fmt::format("{} {} {}", leaf.parameter, leaf.path, fmt::underlying(leaf.kind)),
        slot_count_);
    // A sequence has one more, for what it has spent.
    slot_count_ += is_new ? leaf.width() + (leaf.is_sequence() ? 1 : 0) : 0;
    step.slot = leaf.slot = slot->second;
    ++counts_[leaf.parameter];
    probe_.leaves.push_back(std::move(leaf));
    probe_.steps.push_back(step);
  }

  void visit(const Item& item) {
    const Type& type = *item.type;
    switch (type.kind) {
      case Type::Kind::Scalar:
        return visit_scalar(item);
      case Type::Kind::Pointer:
        return visit_pointer(item);
      case Type::Kind::Array:
        return visit_array(item);
      case Type::Kind::Variants:
        return visit_variants(item);
      default:
        if (!is_opaque(type) && !visit_collection(item)) {
          visit_members(item);
        }
    }
  }

  void visit_scalar(const Item& item) {
    const Type& type = *item.type;
    if (type.size > word && type.scalar == Leaf::Kind::Float) {
      return;
    }
    Leaf leaf = item.leaf;
    leaf.kind = type.scalar;
    leaf.names = type.names;
    const bool is_signed = type.scalar == Leaf::Kind::Signed || type.scalar == Leaf::Kind::Choice;
    Step step = step_at(is_signed ? Action::Signed : Action::Unsigned, item.location,
                        std::min<std::uint64_t>(type.size, word));
    const int bits = item.bits != 0                    ? item.bits
                     : type.scalar == Leaf::Kind::Bool ? 1
                                                       : step.size * 8;
    step.other = static_cast<std::uint8_t>(64 - bits - item.first_bit);
    step.operand = 64 - bits;
    record(item, std::move(leaf), step);
  }

  Item behind(const Item& item, const Type& target, const Location& pointer, bool is_read_only) {
    Item inner = item.part(target, in_memory(load(pointer, word)), "");
    ++inner.leaf.depth;
    inner.leaf.is_behind_raw_pointer = false;
    inner.is_read_only |= is_read_only;
    inner.is_shared = true;
    inner.counts = item.counts;
    return inner;
  }

  /// What Rust moved into a function is gone when it returns.
  bool is_consumed(const Item& item, std::string_view type_name) const {
    return is_rust_ && !item.is_shared && !type_name.starts_with("&mut ") &&
           !type_name.starts_with("*mut ");
  }

  void visit_pointer(const Item& item) {
    const Type& type = *item.type;
    const bool is_raw = !is_rust_ || type.name.starts_with('*');
    if (is_raw && item.leaf.path.back() != '*') {
      Leaf leaf = item.leaf;
      leaf.kind = Leaf::Kind::Presence;
      record(item, std::move(leaf), step_at(Action::Presence, item.location, word));
    }
    if (item.leaf.depth >= deepest || type.target->kind == Type::Kind::Opaque ||
        is_opaque(*type.target)) {
      return;
    }
    Item inner = behind(item, *type.target, item.location,
                        type.is_read_only || is_consumed(item, type.name));
    inner.leaf.is_behind_raw_pointer = is_raw;
    if (is_raw && type.target->kind != Type::Kind::Array) {
      if (visit_unknown_length(inner)) {
        return;
      }
      inner.leaf.path += type.target->kind == Type::Kind::Scalar ? "[0]" : "";
    }
    queue_.push_back(std::move(inner));
  }

  /// `first` is the first of some number of items. True if they are text.
  bool visit_unknown_length(const Item& first) {
    const Type& type = *first.type;
    const bool is_text = type.kind == Type::Kind::Scalar && type.size == 1 &&
                         (is_rust_ ? type.name == "i8" : type.name == "char");
    if (is_text) {
      Leaf leaf = first.leaf;
      leaf.kind = Leaf::Kind::Text;
      record(first, std::move(leaf), step_at(Action::Text, first.location, 1));
    }
    for (const Count& count : first.counts) {
      Item counted = first.part(type, first.location, fmt::format("[..{}]", count.name));
      counted.leaf.is_guessed = true;
      // A pointer to one structure is commoner than an array of them with a length beside it.
      if (number_in(type) != nullptr ||
          (is_like_a_length(count.name) && &count == first.counts.data() &&
           first.leaf.path != "result" && first.type->size <= largest_item)) {
        visit_items(counted, load(count.location, count.type->size));
      }
    }
    return is_text;
  }

  void visit_items(const Item& first, std::uint8_t count) {
    const Type& type = *first.type;
    if (type.kind == Type::Kind::Scalar
            ? type.size <= word
            : number_in(type) != nullptr && number_in(type)->size == type.size) {
      Leaf leaf = first.leaf;
      leaf.kind = Leaf::Kind::Numbers;
      leaf.item = number_in(type)->scalar;
      Step step = step_at(Action::Sequence, first.location, type.size);
      step.other = count;
      record(first, std::move(leaf), step);
      return;
    }
    for (const auto& [action, suffix] :
         {std::pair(Action::LastItem, "[last]"), {Action::FirstItem, "[0]"}}) {
      if (action == Action::LastItem || !first.leaf.is_guessed) {
        Step step = step_at(action, first.location, 1);
        step.other = count;
        step.operand = type.size;
        queue_.push_back(first.part(type, in_memory(compute(step)), suffix));
      }
    }
  }

  void visit_array(const Item& item) {
    const Type* number = number_in(*item.type);
    const Type& type = number != nullptr ? *number : *item.type->target;
    if (type.size == 0) {
      return;
    }
    Item first = item.part(type, item.location, "");
    first.counts = item.counts;
    if (!visit_unknown_length(first) && item.type->size > 0) {
      visit_items(first,
                  compute({.action = Action::Constant, .operand = item.type->size / type.size}));
    }
  }

  /// Slices, strings, vectors and maps.
  bool visit_collection(const Item& item) {
    const Type& type = *item.type;
    const Member* length = member_named(type, is_library(type) ? "len" : "length");
    const Member* data = member_named(type, "data_ptr");
    if (!is_rust_ || (data == nullptr && !is_library(type))) {
      return false;
    }
    const bool is_vector = type.name.starts_with("Vec<");
    const Type* items = data != nullptr ? data->type->target : is_vector ? type.target : nullptr;
    const auto start = offset_of_pointer(type);
    if (length == nullptr || items == nullptr || !start) {
      return visit_size_only(item);
    }
    static const Type byte{.kind = Type::Kind::Scalar, .size = 1};
    const bool is_bytes = items->name == "Path" || items->name == "OsStr" || items->name == "CStr";
    const bool is_borrowed = type.name.starts_with('&') && !type.name.starts_with("&mut ");
    const Item first = behind(item, is_bytes ? byte : *items, item.location.moved(*start),
                              is_borrowed || is_consumed(item, type.name));
    if (number_in(*first.type) == nullptr || number_in(*first.type)->size != first.type->size) {
      visit_scalar(item.part(*length->type, item.location.moved(length->offset), ".len"));
    }
    if (first.leaf.depth <= deepest && first.type->size > 0) {
      visit_items(first, load(item.location.moved(length->offset), word));
      if (!is_vector && item.leaf.depth == 0 && number_in(*first.type) != nullptr) {
        visit_unknown_length(first);
      }
    }
    return true;
  }

  bool visit_size_only(const Item& item) {
    for (const std::string_view name : {"len", "length", "items"}) {
      const Member* length = member_named(*item.type, name);
      if (length != nullptr && is_integer(*length->type)) {
        visit_scalar(item.part(*length->type, item.location.moved(length->offset), ".len"));
        return true;
      }
    }
    return false;
  }

  void visit_members(const Item& item) {
    const std::vector<const Member*> fields = item.type->fields();
    std::vector<Count> neighbours;
    neighbours.reserve(fields.size());
    for (const Member* field : fields) {
      neighbours.push_back(
          {std::string(field->name), field->type, item.location.moved(field->offset)});
    }
    for (std::size_t index = 0; index < fields.size(); ++index) {
      std::string_view name = fields[index]->name;
      const bool is_numbered = name.starts_with("__") && parse_integer(name.substr(2));
      const bool is_wrapper = fields.size() == 1 && (is_numbered || is_library(*item.type));
      name.remove_prefix(is_numbered ? 2 : 0);
      Item inner = item.part(*fields[index]->type, neighbours[index].location,
                             is_wrapper || name.empty() ? "" : fmt::format(".{}", name));
      inner.first_bit = fields[index]->first_bit;
      inner.bits = fields[index]->bits;
      if (item.type->kind == Type::Kind::Struct) {
        inner.counts = counts_near(neighbours, index, is_rust_);
      }
      // Nesting without a pointer is no further from the call.
      if (is_wrapper || inner.type->kind == Type::Kind::Scalar) {
        visit(inner);
      } else {
        queue_.push_back(std::move(inner));
      }
    }
  }

  void visit_variants(const Item& item) {
    const Type& type = *item.type;
    if (!type.tag || type.tag->type->size > word) {
      if (type.members.size() == 1) {
        visit(item.part(*type.members[0].type, item.location, ""));
      }
      return;
    }
    Step step =
        step_at(Action::Variant, item.location.moved(type.tag->offset), type.tag->type->size);
    step.other = static_cast<std::uint8_t>(64 - 8 * step.size);
    std::set<std::uint64_t> tags;
    for (const Member& variant : type.members) {
      if (variant.tag) {
        tags.insert(*variant.tag << step.other >> step.other);
      }
    }
    if (tags.empty()) {
      return;
    }
    step.operand = *tags.begin();
    step.count = static_cast<std::uint16_t>(
        std::min<std::uint64_t>(*tags.rbegin() - step.operand + 1, UINT16_MAX));
    // In a register, such a tag may be a single bit with anything above it.
    const bool is_one_bit = type.members.size() == 2 && tags == std::set<std::uint64_t>{0, 1};
    const auto place_of = [&, shift = step.other](const Member& variant) {
      return variant.tag ? (*variant.tag << shift >> shift) - step.operand + 1 : 0;
    };
    step.other = is_one_bit ? 63 : step.other;
    step.to = static_cast<std::uint8_t>(next_cell_++);
    Leaf leaf = item.leaf;
    leaf.kind = Leaf::Kind::Choice;
    for (const Member& variant : type.members) {
      leaf.names.emplace(place_of(variant), variant.name);
    }
    if (!is_wanted(item)) {
      return;
    }
    record(item, std::move(leaf), step);
    for (const Member& variant : type.members) {
      if (!variant.type->fields().empty() && has_room(item)) {
        Location guarded = item.location;
        for (Piece& piece : guarded.pieces) {
          piece.cell = compute({.action = Action::Guard,
                                .from = piece.cell,
                                .other = step.to,
                                .operand = place_of(variant)});
        }
        queue_.push_back(
            item.part(*variant.type, std::move(guarded), fmt::format(".{}", variant.name)));
      }
    }
  }

  void drop_needless_steps() {
    std::bitset<cells> needed;
    std::vector<Step> kept;
    for (const Step& step : probe_.steps | std::views::reverse) {
      const bool only_computes = step.action == Action::Load || step.action == Action::Constant ||
                                 step.action == Action::Guard || step.action == Action::LastItem ||
                                 step.action == Action::FirstItem;
      if (!only_computes || needed[step.to]) {
        needed.set(step.from);
        if (step.action >= Action::Guard) {
          needed.set(step.other);
        }
        kept.push_back(step);
      }
    }
    probe_.steps.assign(kept.rbegin(), kept.rend());
  }

  bool is_rust_;
  bool is_return_;
  std::map<std::string, std::uint32_t>& slots_;
  std::uint32_t& slot_count_;
  Probe probe_;
  std::deque<Item> queue_;
  std::map<std::uint8_t, std::size_t> counts_;
  std::size_t next_cell_ = FirstFreeCell;
};

}  // namespace

Probes plan_probes(std::span<const Variable> variables, bool is_rust) {
  Probes probes;
  std::map<std::string, std::uint32_t> slots;
  probes.on_entry = Walker(is_rust, false, slots, probes.slots).walk(variables);
  probes.on_return = Walker(is_rust, true, slots, probes.slots).walk(variables);
  return probes;
}

}  // namespace assay::port
