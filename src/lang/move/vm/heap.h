#pragma once

#include <sanitizer/asan_interface.h>

#include <array>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "lang/move/vm/failure.h"
#include "lang/move/vm/value.h"

namespace assay::move {

/// For each run. Steps are instructions, plus a share for each element copied, compared or hashed.
struct Limits {
  std::uint64_t steps = 200'000'000;
  std::size_t memory = std::size_t{256} << 20;
  std::chrono::duration<double> time{300};
};

inline constexpr std::size_t deepest_calls = 1024;

/// Counts steps, and ends the run at a limit or on Ctrl-C.
class Meter {
 public:
  void start(const Limits& limits);
  void spend(std::uint64_t steps) {
    steps_ += steps;
    if (steps_ > next_look_) [[unlikely]] {
      look();
    }
  }
  std::uint64_t steps() const { return steps_; }

 private:
  void look();

  Limits limits_;
  std::chrono::steady_clock::time_point start_;
  std::uint64_t steps_ = 0;
  std::uint64_t next_look_ = 0;
};

/// The memory of one machine's values. All of it goes at once, so a failure needs no clean-up.
class Heap {
 public:
  Heap(Meter& meter, std::size_t limit) : meter_(meter), limit_(limit) {}

  void reset();
  /// Counts memory that is held elsewhere, until the next reset.
  void charge(std::size_t bytes);
  void refund(std::size_t bytes) { used_ -= bytes; }

  /// Its items are not yet set.
  Value list(std::size_t size, std::uint16_t variant = 0) {
    const std::uint8_t size_class = class_of(size);
    return {std::bit_cast<std::uint64_t>(allocate(size_class)), static_cast<std::uint32_t>(size),
            variant, size_class, Value::Tag::List};
  }
  Value list_of(std::initializer_list<Value> items, std::uint16_t variant = 0);
  Value number(const Integer& integer);
  Value bytes(std::string_view text);
  Value constant(const ConstantValue& value);
  /// A lasting place for the value.
  Value* box(Value value) { return list_of({value}).pointer(); }
  Value unbox(Value* cell);

  Value copy(const Value& value) { return value.is_word() ? Value{value.bits} : clone(value); }
  static Value take(Value& cell) {
    if (cell.is_word()) {
      return {cell.bits};
    }
    const Value value = cell;
    cell.tag = Value::Tag::Word;
    return value;
  }
  /// Leaves a word.
  void drop(Value& cell) {
    if (!cell.is_word()) {
      release(cell);
      cell.tag = Value::Tag::Word;
    }
  }
  void store(Value& cell, Value value) {
    drop(cell);
    cell = value;
  }
  /// Frees a list whose items have been moved out.
  void discard(const Value& list) { free(list.pointer(), list.size_class); }

  void reserve(Value& list, std::size_t size) {
    if (size > capacity_of(list.size_class)) {
      grow(list, size);
    }
  }
  void push(Value& list, Value item) {
    reserve(list, std::size_t{list.size} + 1);
    list[list.size++] = item;
  }

  std::strong_ordering compare(const Value& left, const Value& right);
  /// Of a `vector<u8>`.
  std::string text(const Value& bytes);
  /// Appends bytes that differ for any two unequal values of one type.
  void fingerprint(const Value& value, std::string& out);
  /// How many lists lie within each other.
  std::size_t depth(const Value& value);

 private:
  /// Classes up to this hold that many cells, and each later one twice as many as the last.
  static constexpr std::uint8_t exact_classes = 8;

  static std::uint8_t class_of(std::size_t cells) {
    return static_cast<std::uint8_t>(
        cells <= exact_classes ? cells
                               : exact_classes + std::bit_width((cells - 1) / exact_classes));
  }
  static std::size_t capacity_of(std::uint8_t size_class) {
    return size_class <= exact_classes ? size_class
                                       : std::size_t{exact_classes} << (size_class - exact_classes);
  }

  Value* allocate(std::uint8_t size_class) {
    Value* cells = free_lists_[size_class];
    if (cells == nullptr) {
      return size_class == 0 ? nullptr : carve(capacity_of(size_class));
    }
    mark(cells, capacity_of(size_class), true);
    free_lists_[size_class] = cells->pointer();
    return cells;
  }
  void free(Value* cells, std::uint8_t size_class) {
    if (size_class != 0) {
      cells->bits = std::bit_cast<std::uint64_t>(free_lists_[size_class]);
      free_lists_[size_class] = cells;
      mark(cells, capacity_of(size_class), false);
    }
  }
  /// Tells AddressSanitizer, if it is on.
  static void mark([[maybe_unused]] Value* cells, [[maybe_unused]] std::size_t count, bool in_use) {
    if (in_use) {
      ASAN_UNPOISON_MEMORY_REGION(cells, count * sizeof(Value));
      return;
    }
    ASAN_POISON_MEMORY_REGION(cells, count * sizeof(Value));
  }
  Value* carve(std::size_t cells);
  void grow(Value& list, std::size_t size);
  Value clone(const Value& value);
  void release(const Value& value);

  struct Free {
    void operator()(Value* cells) const;
  };

  Meter& meter_;
  std::size_t limit_;
  std::size_t used_ = 0;
  std::array<Value*, 72> free_lists_{};
  std::vector<std::unique_ptr<Value, Free>> chunks_;
  std::span<Value> unused_;
};

}  // namespace assay::move
