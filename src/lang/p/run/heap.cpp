#include "lang/p/run/heap.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/interrupt.h"
#include "lang/p/run/random.h"

namespace assay::p {
namespace {

constexpr std::size_t cells_in_chunk = 1 << 13;
constexpr std::size_t chunks_kept = 16;
/// Visiting this many items takes about as long as a pass of a loop.
constexpr std::size_t items_in_work = 16;

/// The slot of the entry that has `position` others before it.
std::int64_t slot_at(std::int64_t position, std::span<const Value> holes) {
  const auto is_too_low = [&](std::int64_t slot) {
    return slot -
               std::ranges::count_if(holes, [&](const Value& hole) { return hole.bits <= slot; }) <
           position;
  };
  const std::int64_t highest = position + std::ssize(holes);
  // Entries mostly go in their order, so that every hole lies below.
  return is_too_low(highest - 1)
             ? highest
             : *std::ranges::partition_point(std::views::iota(position, highest), is_too_low);
}

}  // namespace

void Meter::look() {
  throw_if_interrupted();
  next_look_ = std::min(spent_ + between_looks, step_start_ + most_work_in_step);
  if (spent_ - step_start_ > most_work_in_step) {
    fail(Fate::Limit,
         "this never yields: it is past the limit of {} operations with no send, creation, receive "
         "or choice",
         most_work_in_step);
  }
  if (Clock::now() > deadline_) {
    throw Fault(Fate::OutOfTime);
  }
}

void Heap::reset() {
  std::erase_if(chunks_, [](const auto& chunk) { return chunk.size() > cells_in_chunk; });
  chunks_.resize(std::min(chunks_.size(), chunks_kept));
  next_chunk_ = used_ = 0;
  unused_ = {};
  free_lists_ = {};
  indexes_.clear();
}

void Heap::charge(std::size_t bytes) {
  if (bytes > limit_ - used_) {
    fail(Fate::Limit, "the model's values need more than the limit of {} MiB", limit_ >> 20);
  }
  used_ += bytes;
}

Object* Heap::carve(std::uint8_t size_class) {
  const std::size_t cells = (std::size_t{2} << size_class) + sizeof(Object) / sizeof(Value);
  // A size must fit in 32 bits, even as a count of bytes.
  constexpr std::uint8_t largest_class = 26;
  charge(size_class > largest_class ? SIZE_MAX : cells * sizeof(Value));
  if (cells > unused_.size()) {
    if (cells > cells_in_chunk || next_chunk_ == chunks_.size()) {
      chunks_.emplace(chunks_.begin() + static_cast<std::ptrdiff_t>(next_chunk_),
                      std::max(cells, cells_in_chunk));
    }
    unused_ = chunks_[next_chunk_++];
  }
  return reinterpret_cast<Object*>(std::exchange(unused_, unused_.subspan(cells)).data());
}

void Heap::free(Object& object) {
  drop_index(object);
  object.holes.bits =
      std::bit_cast<std::int64_t>(std::exchange(free_lists_[object.size_class], &object));
}

Value Heap::text(std::string_view text) {
  meter_.spend(text.size() / items_in_work);
  const Value value = make(Tag::String, text.size() / sizeof(Value) + 1);
  value.object().size = static_cast<std::uint32_t>(text.size());
  std::ranges::copy(text, reinterpret_cast<char*>(value.object().items()));
  return value;
}

/// Without recursion, since values can nest without end.
void Heap::destroy(Value value) {
  const auto let_go = [&](const Value& item) {
    if (lets_go_last(item)) {
      dying_.push_back(item);
    }
  };
  while (true) {
    if (value.tag != Tag::String) {
      std::ranges::for_each(value.items(), let_go);
      let_go(value.object().holes);
    }
    free(value.object());
    if (dying_.empty()) {
      return;
    }
    value = dying_.back();
    dying_.pop_back();
  }
}

void Heap::unshare(Value& holder, std::size_t more) {
  Object* object = &holder.object();
  if (object->holders != 1 || object->size + more > capacity_of(*object)) {
    meter_.spend(object->size / items_in_work);
    Object& old = *std::exchange(object, allocate(object->size + more));
    object->size = old.size;
    object->shape = old.shape;
    object->has_holes = old.has_holes;
    object->holes = old.holes;
    std::ranges::copy(holder.items(), object->items());
    if (old.holders == 1) {
      free(old);
    } else {
      std::ranges::for_each(holder.items(), copy);
      copy(old.holes);
      release(holder);
    }
    holder.bits = std::bit_cast<std::int64_t>(object);
  }
  if (object->has_holes && !holder.keeps_holes) {
    object->has_holes = false;
    store(object->holes, {});
    for (Value& item : holder.items()) {
      item.keeps_holes = false;
    }
  }
}

void Heap::require_shallow(int depth) {
  meter_.spend();
  if (depth > deepest_value) {
    fail(Fate::Limit, "a value nests past the limit of {} levels", deepest_value);
  }
}

bool Heap::equal_objects(const Value& left, const Value& right, int depth) {
  if (left.tag == Tag::String) {
    meter_.spend(left.object().size / items_in_work);
    return left.text() == right.text();
  }
  if (left.object().size != right.object().size || left.object().shape != right.object().shape) {
    return false;
  }
  require_shallow(depth++);
  meter_.spend(left.object().size / items_in_work);
  const std::span<Value> ours = left.items();
  const std::span<Value> theirs = right.items();
  for (std::size_t at = 0; at < ours.size(); at += stride_of(left)) {
    const Value* match = &theirs[at];
    if (!equal(ours[at], *match, depth)) {
      match = left.tag >= Tag::Set ? find(right, ours[at], depth) : nullptr;
    }
    if (match == nullptr || (left.tag == Tag::Map && !equal(ours[at + 1], match[1], depth))) {
      return false;
    }
  }
  return true;
}

/// Equal values have equal hashes, so the order of a set and the sign of zero play no part.
std::uint64_t Heap::hash_of(const Value& value, int depth) {
  if (!value.has_object()) {
    return value.tag == Tag::Float ? std::hash<double>()(value.real()) : value.bits;
  }
  if (value.tag == Tag::String) {
    return std::hash<std::string_view>()(value.text());
  }
  require_shallow(depth);
  std::uint64_t hash = 0;
  for (const Value& item : value.items()) {
    hash = (value.tag >= Tag::Set ? hash : hash * golden_gamma) + mixed(hash_of(item, depth + 1));
  }
  return hash;
}

std::size_t Heap::first_candidate(const Value& collection, const Value& item, int depth) {
  constexpr int scans_before_indexing = 16;
  collection.object().is_indexed = true;
  Index& index = indexes_[&collection.object()];
  if (index.scans < scans_before_indexing) {
    ++index.scans;
    return 0;
  }
  for (; index.covered < collection.object().size; index.covered += stride_of(collection)) {
    index.firsts.emplace(hash_of(collection.items()[index.covered], depth), index.covered);
  }
  const auto found = index.firsts.find(hash_of(item, depth));
  return found == index.firsts.end() ? index.covered : found->second;
}

void Heap::drop_index(Object& object) {
  if (std::exchange(object.is_indexed, false)) {
    indexes_.erase(&object);
  }
}

Value* Heap::find(const Value& collection, const Value& item, int depth) {
  constexpr std::size_t least_indexed = 256;
  const std::span<Value> items = collection.items();
  const std::size_t stride = stride_of(collection);
  const bool is_word = !item.has_object() && item.tag != Tag::Float;
  const std::size_t first = items.size() >= least_indexed && collection.tag >= Tag::Set
                                ? first_candidate(collection, item, depth)
                                : 0;
  std::size_t at = first;
  while (at < items.size() && !(is_word ? items[at].bits == item.bits && items[at].tag == item.tag
                                        : equal(items[at], item, depth))) {
    at += stride;
  }
  meter_.spend((at - first) / items_in_work);
  return at < items.size() ? &items[at] : nullptr;
}

void Heap::insert_at(Value& holder, std::size_t at, std::span<const Value> items) {
  Object& object = writable(holder, items.size());
  meter_.spend((object.size - at) / items_in_work);
  if (at < object.size) {
    drop_index(object);
  }
  Value* end = object.items() + object.size;
  std::copy_backward(object.items() + at, end, end + items.size());
  std::ranges::copy(items, object.items() + at);
  object.size += static_cast<std::uint32_t>(items.size());
}

void Heap::add_entry(Value& holder, std::span<const Value> entry) {
  Object& object = writable(holder, entry.size());
  std::size_t at = object.size;
  if (object.holes.has_object() && object.holes.object().size > 0) {
    const std::int64_t slot = object.holes.items().back().bits;
    --writable(object.holes).size;
    meter_.spend(object.holes.object().size / items_in_work);
    at = entry.size() * (slot - std::ranges::count_if(object.holes.items(), [&](const Value& hole) {
                           return hole.bits < slot;
                         }));
  }
  insert_at(holder, at, entry);
}

void Heap::erase(Value& holder, std::size_t at) {
  Object& object = writable(holder);
  const std::size_t stride = stride_of(holder);
  drop_index(object);
  const std::span<Value> gone = holder.items().subspan(at, stride);
  std::ranges::for_each(gone, [&](const Value& item) { release(item); });
  meter_.spend((object.size - at) / items_in_work);
  std::ranges::copy(holder.items().subspan(at + stride), gone.begin());
  object.size -= static_cast<std::uint32_t>(stride);
  if (holder.tag == Tag::Seq) {
    return;
  }
  if (!object.holes.has_object()) {
    object.holes = make(Tag::Seq, 0);
  }
  const std::span<Value> holes = object.holes.items();
  meter_.spend(holes.size() / items_in_work);
  const Value slot = Value::of(Tag::Int, slot_at(static_cast<std::int64_t>(at / stride), holes));
  insert_at(object.holes, holes.size(), {&slot, 1});
  object.has_holes = holder.keeps_holes = true;
}

}  // namespace assay::p
