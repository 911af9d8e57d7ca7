#pragma once

#include <memory>
#include <memory_resource>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>

namespace assay {

/// Holds the nodes of a tree, which all go at once and without destructors.
class Arena {
 public:
  template <typename T>
  T* add(T node) {
    static_assert(std::is_trivially_destructible_v<T>);
    return std::construct_at(allocate<T>(1), std::move(node));
  }

  template <std::ranges::sized_range Range, typename T = std::ranges::range_value_t<Range>>
  std::span<T> copy(const Range& items) {
    static_assert(std::is_trivially_destructible_v<T>);
    const std::size_t size = std::ranges::size(items);
    if (size == 0) {
      return {};
    }
    T* first = allocate<T>(size);
    std::uninitialized_copy(std::ranges::begin(items), std::ranges::end(items), first);
    return {first, size};
  }

  template <typename T>
  std::span<T> list(std::initializer_list<T> items) {
    return copy(items);
  }

 private:
  template <typename T>
  T* allocate(std::size_t count) {
    return std::pmr::polymorphic_allocator<T>(&memory_).allocate(count);
  }

  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace assay
