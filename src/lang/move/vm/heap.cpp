#include "lang/move/vm/heap.h"

#include <algorithm>
#include <cstring>

#include "base/interrupt.h"
#include "lang/move/vm/instance.h"

namespace assay::move {
namespace {

using Tag = Value::Tag;

constexpr std::uint64_t steps_between_looks = 1 << 20;
constexpr std::size_t cells_in_chunk = 1 << 14;
/// Moving this many elements takes about as long as an instruction.
constexpr std::size_t elements_in_step = 2;

}  // namespace

void Meter::start(const Limits& limits) {
  limits_ = limits;
  start_ = std::chrono::steady_clock::now();
  steps_ = 0;
  next_look_ = std::min(steps_between_looks, limits.steps);
}

void Meter::look() {
  throw_if_interrupted();
  if (steps_ > limits_.steps) {
    throw Failure(Status::OutOfGas, fmt::format("it reached the limit of {} steps", limits_.steps));
  }
  if (std::chrono::steady_clock::now() - start_ > limits_.time) {
    throw Failure(Status::OutOfTime,
                  fmt::format("it was stopped at the time limit of {} s", limits_.time.count()));
  }
  next_look_ = std::min(steps_ + steps_between_looks, limits_.steps);
}

void Heap::Free::operator()(Value* cells) const { ::operator delete(cells); }

void Heap::reset() {
  chunks_.resize(std::min<std::size_t>(chunks_.size(), 1));
  unused_ = chunks_.empty() ? std::span<Value>() : std::span(chunks_[0].get(), cells_in_chunk);
  free_lists_ = {};
  used_ = 0;
}

void Heap::charge(std::size_t bytes) {
  if (bytes > limit_ - used_) {
    throw Failure(Status::MemoryLimitExceeded,
                  fmt::format("its values need more than the limit of {} MiB", limit_ >> 20));
  }
  used_ += bytes;
}

Value* Heap::carve(std::size_t cells) {
  charge(std::min(cells, limit_) * sizeof(Value));
  if (cells > unused_.size()) {
    const std::size_t size = std::max(cells, cells_in_chunk);
    unused_ = {
        chunks_.emplace_back(static_cast<Value*>(::operator new(size * sizeof(Value)))).get(),
        size};
    // `reset` keeps the first chunk, which must not be a huge one.
    if (chunks_.size() == 1 && size > cells_in_chunk) {
      chunks_.emplace(chunks_.begin(),
                      static_cast<Value*>(::operator new(cells_in_chunk * sizeof(Value))));
    }
  }
  Value* first = unused_.data();
  unused_ = unused_.subspan(cells);
  mark(first, cells, true);
  return first;
}

Value Heap::list_of(std::initializer_list<Value> items, std::uint16_t variant) {
  const Value result = list(items.size(), variant);
  std::ranges::copy(items, result.pointer());
  return result;
}

Value Heap::number(const Integer& integer) {
  if (integer.is_word()) {
    return {integer.limbs[0]};
  }
  Value* cells = allocate(2);
  std::memcpy(static_cast<void*>(cells), integer.limbs.data(), sizeof integer.limbs);
  return {std::bit_cast<std::uint64_t>(cells), 2, 0, 2,
          integer.negative ? Tag::Negative : Tag::Wide};
}

Value Heap::bytes(std::string_view text) {
  meter_.spend(text.size() / elements_in_step);
  const Value result = list(text.size());
  std::ranges::transform(text, result.pointer(), [](unsigned char byte) { return Value{byte}; });
  return result;
}

Value Heap::constant(const ConstantValue& value) {
  if (!value.is_vector) {
    return number(value.number);
  }
  meter_.spend(value.items.size() / elements_in_step);
  const Value result = list(value.items.size(), static_cast<std::uint16_t>(value.number.limbs[0]));
  std::ranges::transform(value.items, result.pointer(), [&](const ConstantValue& item) {
    return !item.is_vector && item.number.is_word() ? Value{item.number.limbs[0]} : constant(item);
  });
  return result;
}

Value Heap::unbox(Value* cell) {
  const Value value = *cell;
  free(cell, 1);
  return value;
}

void Heap::grow(Value& list, std::size_t size) {
  Value larger = this->list(std::max({size, std::size_t{list.size} * 2, std::size_t{4}}));
  larger.size = list.size;
  std::ranges::copy(list.items(), larger.pointer());
  discard(list);
  list = larger;
}

Value Heap::clone(const Value& value) {
  Value result = list(value.size, value.variant);
  result.tag = value.tag;
  std::ranges::copy(value.items(), result.pointer());
  if (value.has_items()) {
    meter_.spend(1 + value.size / elements_in_step);
    for (Value& item : result.items()) {
      if (!item.is_word()) {
        item = clone(item);
      }
    }
  }
  return result;
}

void Heap::release(const Value& value) {
  if (value.has_items()) {
    for (const Value& item : value.items()) {
      if (!item.is_word()) {
        release(item);
      }
    }
  }
  discard(value);
}

std::strong_ordering Heap::compare(const Value& left, const Value& right) {
  if (left.is_word() && right.is_word()) {
    return left.bits <=> right.bits;
  }
  if (!left.has_items()) {
    return left.number() <=> right.number();
  }
  const bool is_closure = left.tag == Tag::Closure;
  auto order = is_closure ? order_of(*left[0].pointer<Instance>(), *right[0].pointer<Instance>())
                          : left.variant <=> right.variant;
  const std::size_t shared = std::min(left.size, right.size);
  std::size_t at = is_closure ? 1 : 0;
  for (; at < shared && std::is_eq(order); ++at) {
    order = left[at].is_word() && right[at].is_word() ? left[at].bits <=> right[at].bits
                                                      : compare(left[at], right[at]);
  }
  meter_.spend(1 + at / elements_in_step);
  return std::is_eq(order) ? left.size <=> right.size : order;
}

std::string Heap::text(const Value& bytes) {
  meter_.spend(bytes.size);
  std::string result(bytes.size, '\0');
  std::ranges::transform(bytes.items(), result.begin(),
                         [](const Value& byte) { return static_cast<char>(byte.bits); });
  return result;
}

void Heap::fingerprint(const Value& value, std::string& out) {
  const auto append = [&](const auto& part) {
    out.append(reinterpret_cast<const char*>(&part), sizeof part);
  };
  constexpr std::uint64_t first_short_word = 5;
  if (value.is_word() && value.bits < 256 - first_short_word) {
    out += static_cast<char>(value.bits + first_short_word);
    return;
  }
  append(value.tag);
  if (value.is_word()) {
    append(value.bits);
  } else if (!value.has_items()) {
    append(value.number().limbs);
  } else {
    meter_.spend(1 + value.size);
    append(value.size);
    append(value.variant);
    for (const Value& item : value.items()) {
      fingerprint(item, out);
    }
  }
}

std::size_t Heap::depth(const Value& value) {
  std::size_t deepest = 0;
  if (value.has_items()) {
    meter_.spend(1 + value.size / elements_in_step);
    for (const Value& item : value.items()) {
      deepest = std::max(deepest, 1 + depth(item));
    }
  }
  return deepest;
}

}  // namespace assay::move
