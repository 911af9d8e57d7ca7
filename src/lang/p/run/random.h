#pragma once

#include <cstdint>

namespace assay::p {

/// SplitMix64's finaliser.
constexpr std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

inline constexpr std::uint64_t golden_gamma = 0x9E3779B97F4A7C15;

/// Each schedule has a stream of its own, which must cost nothing to start, and be the same under
/// every standard library.
class Random {
 public:
  Random() = default;
  Random(std::uint64_t seed, std::uint64_t stream)
      : state_(mixed(mixed(seed + golden_gamma) + stream)) {}

  std::uint64_t next() { return mixed(state_ += golden_gamma); }
  std::uint32_t below(std::size_t count) {
    return static_cast<std::uint32_t>((next() >> 32) * count >> 32);
  }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace assay::p
