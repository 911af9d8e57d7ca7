#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <chrono>
#include <memory>
#include <vector>

#include "lang/p/run/fault.h"
#include "lang/p/value.h"

namespace assay::p {

using Clock = std::chrono::steady_clock;

/// Counts work between two steps, and ends the run at a limit or on Ctrl-C.
class Meter {
 public:
  /// Loop passes, calls, transitions and items visited.
  static constexpr std::uint64_t most_work_in_step = 100'000'000;

  explicit Meter(Clock::time_point deadline) : deadline_(deadline) {}

  void spend(std::uint64_t work = 1) {
    spent_ += work;
    if (spent_ > next_look_) [[unlikely]] {
      look();
    }
  }
  void begin_step() {
    step_start_ = spent_;
    spend();
  }

 private:
  static constexpr std::uint64_t between_looks = 1 << 16;

  void look();

  Clock::time_point deadline_;
  std::uint64_t spent_ = 0;
  std::uint64_t step_start_ = 0;
  std::uint64_t next_look_ = between_looks;
};

/// The values of one schedule. All go at once, so a fault needs no clean-up.
class Heap {
 public:
  static constexpr int deepest_value = 1000;

  Heap(Meter& meter, std::size_t limit) : meter_(meter), limit_(limit) {}

  void reset();
  /// Counts memory that is held elsewhere, until the next reset.
  void charge(std::size_t bytes);

  /// Its items are not yet set.
  Value make(Tag tag, std::size_t size, std::uint32_t shape = 0) {
    Object* object = allocate(size);
    object->size = static_cast<std::uint32_t>(size);
    object->shape = shape;
    return Value::of(tag, object);
  }
  Value text(std::string_view text);

  static Value borrow(Value value) {
    value.is_owner = value.keeps_holes = false;
    return value;
  }
  static Value copy(Value value) {
    if (value.has_object()) {
      Object& object = value.object();
      if (object.holders != 0) {
        ++object.holders;
      }
      value.is_owner = true;
      value.keeps_holes = false;
    }
    return value;
  }
  void release(const Value& value) {
    if (lets_go_last(value)) {
      destroy(value);
    }
  }
  void store(Value& cell, Value value) {
    release(cell);
    cell = value;
  }

  /// Makes the object this holder's alone, with room for `more` items.
  Object& writable(Value& holder, std::size_t more = 0) {
    const Object& object = holder.object();
    if (object.holders != 1 || object.has_holes || object.size + more > capacity_of(object)) {
      unshare(holder, more);
    }
    return holder.object();
  }

  bool equal(const Value& left, const Value& right, int depth = 0) {
    return left.tag == right.tag &&
           (left.tag == Tag::Float ? left.real() == right.real()
                                   : left.bits == right.bits ||
                                         (left.has_object() && equal_objects(left, right, depth)));
  }
  /// An item of a sequence or set, or a key of a map; null if there is none.
  Value* find(const Value& collection, const Value& item, int depth = 0);

  /// These take their items, and move them out.
  void insert_at(Value& holder, std::size_t at, std::span<const Value> items);
  /// Into a set or map that does not have it.
  void add_entry(Value& holder, std::span<const Value> entry);
  void erase(Value& holder, std::size_t at);

  void require_shallow(int depth);

 private:
  /// Gives up the value's count, if it holds one. True if nothing else holds its object.
  static bool lets_go_last(const Value& value) {
    if (!value.is_owner || value.object().holders == 0) {
      return false;
    }
    return --value.object().holders == 0;
  }
  static std::size_t capacity_of(const Object& object) {
    return std::size_t{2} << object.size_class;
  }

  Object* allocate(std::size_t cells) {
    const auto size_class =
        static_cast<std::uint8_t>(cells <= 2 ? 0 : std::bit_width(cells - 1) - 1);
    Object* object = free_lists_[size_class];
    if (object == nullptr) {
      object = carve(size_class);
    } else {
      free_lists_[size_class] = std::bit_cast<Object*>(object->holes.bits);
    }
    return new (object) Object{.holders = 1, .size_class = size_class};
  }
  Object* carve(std::uint8_t size_class);
  void free(Object& object);
  void destroy(Value value);
  std::uint64_t hash_of(const Value& value, int depth);
  /// No entry before this one is the item.
  std::size_t first_candidate(const Value& collection, const Value& item, int depth);
  void drop_index(Object& object);
  void unshare(Value& holder, std::size_t more);
  bool equal_objects(const Value& left, const Value& right, int depth);

  Meter& meter_;
  std::size_t limit_;
  std::size_t used_ = 0;
  std::array<Object*, 64> free_lists_{};
  std::vector<std::vector<Value>> chunks_;
  std::size_t next_chunk_ = 0;
  std::span<Value> unused_;
  std::vector<Value> dying_;

  /// For a large set or map that is searched often. It lasts until an entry moves.
  struct Index {
    int scans = 0;
    std::size_t covered = 0;
    /// By hash.
    boost::unordered_flat_map<std::uint64_t, std::size_t> firsts;
  };
  boost::unordered_flat_map<const Object*, Index> indexes_;
};

/// How many items make one entry.
inline std::size_t stride_of(const Value& collection) { return collection.tag == Tag::Map ? 2 : 1; }

}  // namespace assay::p
