// Runs a function's steps, and writes the values that they read.
#pragma once

#include <algorithm>
#include <cstring>

#include "faults.h"
#include "log.h"

namespace assay::tracer {

class ValueWriter {
 public:
  /// An event with this many values takes no more than this.
  static constexpr std::size_t most_bytes(std::size_t values) { return 32 + values * 9; }

  ValueWriter(std::uint8_t* start, std::uint32_t values, std::uint64_t* slots,
              std::uint64_t previous)
      : nibbles_(start), next_(start + (values + 1) / 2), slots_(slots), previous_(previous) {}

  std::uint8_t* end() const { return next_; }
  std::uint64_t previous() const { return previous_; }

  [[gnu::always_inline]] void run(const Step& step, std::uint64_t* cells) {
    std::uint64_t value = 0;
    if (step.action == Action::Unsigned || step.action == Action::Signed) [[likely]] {
      return load(step, cells, value) ? put_number(step, value) : put_nibble(Absent);
    }
    switch (step.action) {
      case Action::Presence:
        return load(step, cells, value) ? put(step.slot, value != 0 ? 1 : 0) : put_nibble(Absent);
      case Action::Load:
        cells[step.to] = load(step, cells, value) ? value : 0;
        return;
      case Action::Constant:
        cells[step.to] = step.operand;
        return;
      case Action::Variant:
        return put_variant(step, cells);
      case Action::Guard:
        cells[step.to] = cells[step.other] == step.operand ? cells[step.from] : 0;
        return;
      case Action::LastItem:
      case Action::FirstItem:
        cells[step.to] = item_address(step, cells);
        return;
      default: {
        // Through a copy, so that this one can stay in registers.
        ValueWriter copy = *this;
        copy.put_sequence(step, cells);
        *this = copy;
      }
    }
  }

  /// `bits` may have anything above the number's own.
  [[gnu::always_inline]] void put_number(const Step& step, std::uint64_t bits) {
    bits <<= step.other;
    put(step.slot, step.action == Action::Signed ? static_cast<std::int64_t>(bits) >> step.operand
                                                 : bits >> step.operand);
  }

 private:
  /// Below this lie null and Rust's dangling pointers, which are not worth a fault.
  static constexpr std::uint64_t lowest_address = 1U << 16;
  static constexpr std::uint64_t most_items = 1U << 26;
  static constexpr std::uint64_t edge_bytes = 32;
  /// A slot may read this much in whole, and a little more for each call.
  static constexpr std::int64_t first_credit = 1 << 20;
  static constexpr std::int64_t credit_for_call = 48;

  [[gnu::always_inline]] static bool read(std::uint64_t address, unsigned size,
                                          std::uint64_t& value) {
    switch (size) {
      case 8:
        return peek<std::uint64_t>(address, value);
      case 4:
        return peek<std::uint32_t>(address, value);
      case 2:
        return peek<std::uint16_t>(address, value);
      default:
        return peek<std::uint8_t>(address, value);
    }
  }

  [[gnu::always_inline]] static bool load(const Step& step, const std::uint64_t* cells,
                                          std::uint64_t& value) {
    const std::uint64_t base = cells[step.from];
    return base >= lowest_address && read(base + step.offset, step.size, value);
  }

  static std::uint64_t item_address(const Step& step, const std::uint64_t* cells) {
    const std::uint64_t last = cells[step.other] - 1;
    if (last >= most_items || cells[step.from] < lowest_address) {
      return 0;
    }
    return cells[step.from] + step.offset +
           (step.action == Action::LastItem ? last * step.operand : 0);
  }

  /// Up to eight bytes, without touching any after them.
  static bool read_bytes(std::uint64_t address, std::uint64_t size, std::uint64_t& word) {
    if (size >= 8) {
      return peek<std::uint64_t>(address, word);
    }
    word = 0;
    const std::uint64_t lead = address % 4096 > 4096 - 8 ? 8 - size : 0;
    if (size > 0 && !peek<std::uint64_t>(address - lead, word)) {
      return false;
    }
    word = (word >> (lead % 8 * 8)) & ((std::uint64_t{1} << (size * 8)) - 1);
    return true;
  }

  /// Numbers hash alike whatever their width and sign, since a port may change both.
  static bool hash(std::uint64_t address, std::uint64_t size, unsigned width, std::uint64_t& sum) {
    for (std::uint64_t done = 0; done < size; done += width == 1 ? 8 : width) {
      std::uint64_t word = 0;
      if (!(width == 1 ? read_bytes(address + done, size - done, word)
                       : read(address + done, width, word))) {
        return false;
      }
      if (width == 8 && word >> 31 == ~std::uint64_t{0} >> 31) {
        word = static_cast<std::uint32_t>(word);
      }
      sum = (sum ^ word) * 0x9E3779B97F4A7C15;
      sum ^= sum >> 32;
    }
    return true;
  }

  static bool measure_text(std::uint64_t address, std::uint64_t most, std::uint64_t& length) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    const std::uint64_t lead = address % 8;
    std::uint64_t before_start = (std::uint64_t{1} << (lead * 8)) - 1;
    for (length = 0; length < most; length += 8, before_start = 0) {
      std::uint64_t word = 0;
      if (!peek<std::uint64_t>(address - lead + length, word)) {
        return false;
      }
      word |= before_start;
      if (const std::uint64_t zeros = (word - ones) & ~word & (ones << 7); zeros != 0) {
        length += __builtin_ctzll(zeros) / 8 - lead;
        return true;
      }
    }
    return false;
  }

  [[gnu::always_inline]] void put_variant(const Step& step, std::uint64_t* cells) {
    std::uint64_t tag = 0;
    if (!load(step, cells, tag)) {
      cells[step.to] = ~std::uint64_t{0};
      return put_nibble(Absent);
    }
    const std::uint64_t place = (tag - step.operand) << step.other >> step.other;
    cells[step.to] = place < step.count ? place + 1 : 0;
    put(step.slot, cells[step.to]);
  }

  [[gnu::noinline]] void put_sequence(const Step& step, const std::uint64_t* cells) {
    const std::uint64_t address = cells[step.from] + step.offset;
    std::uint64_t& spent = slots_[step.slot + SequenceParts];
    const bool has_credit = static_cast<std::int64_t>(spent -= credit_for_call) < first_credit;
    const bool is_there = cells[step.from] >= lowest_address;
    std::uint64_t length = step.action == Action::Text ? 0 : cells[step.other];
    bool is_known = cells[step.from] != 0 && length < most_items && (is_there || length == 0);
    if (step.action == Action::Text) {
      is_known = is_there && measure_text(address, has_credit ? first_credit : 256, length);
      spent += length;
    }
    const std::uint64_t size = length * step.size;
    const std::uint64_t edge = step.size == 1 ? edge_bytes : 4UL * step.size;
    const bool is_short = size <= 2 * edge;
    std::uint64_t sum = length + 1;
    is_known = is_known && (is_short ? hash(address, size, step.size, sum)
                                     : hash(address, edge, step.size, sum) &&
                                           hash(address + size - edge, edge, step.size, sum));
    if (!is_known) {
      for (int part = 0; part < SequenceParts; ++part) {
        put_nibble(Absent);
      }
      return;
    }
    put(step.slot + Length, length);
    for (std::uint64_t part = Head, done = 0; part < Edges; ++part, done += 8) {
      std::uint64_t word = 0;
      read_bytes(address + done, size - std::min(size, done), word);
      put(static_cast<std::uint32_t>(step.slot + part), word);
    }
    put(step.slot + Edges, static_cast<std::uint32_t>(sum));
    spent += !is_short && has_credit ? size : 0;
    if (is_short || (has_credit && hash(address, size, step.size, sum))) {
      put(step.slot + Whole, static_cast<std::uint32_t>(sum));
    } else {
      put_nibble(Absent);
    }
  }

  [[gnu::always_inline]] void put(std::uint32_t slot, std::uint64_t value) {
    const std::uint64_t change = value - slots_[slot];
    const std::uint64_t zigzag = (change << 1) ^ (static_cast<std::int64_t>(change) >> 63);
    const unsigned size = zigzag == 0 ? 0 : (71 - __builtin_clzll(zigzag)) / 8;
    const bool repeats = value == previous_;
    slots_[slot] = previous_ = value;
    __builtin_memcpy(next_, &zigzag, sizeof zigzag);
    next_ += repeats ? 0 : size;
    put_nibble(repeats ? unsigned{SameAsPrevious} : size);
  }

  [[gnu::always_inline]] void put_nibble(unsigned nibble) {
    pair_ = count_ % 2 == 0 ? nibble : pair_ | nibble << 4;
    nibbles_[count_++ / 2] = static_cast<std::uint8_t>(pair_);
  }

  std::uint8_t* nibbles_;
  std::uint8_t* next_;
  std::uint64_t* slots_;
  std::uint64_t previous_;
  unsigned count_ = 0;
  unsigned pair_ = 0;
};

}  // namespace assay::tracer
