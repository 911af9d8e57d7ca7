#include "tunnel/dynamics/analytic.h"

#include <bit>
#include <numbers>
#include <numeric>

namespace assay::tunnel {
namespace {

using Complex = std::complex<double>;

/// Cooley and Tukey's transform, in place and unscaled. The size is a power of two.
void transform(std::vector<Complex>& values, double sign) {
  const std::size_t size = values.size();
  for (std::size_t at = 1, mirrored = 0; at < size; ++at) {
    std::size_t bit = size >> 1;
    for (; (mirrored & bit) != 0; bit >>= 1) {
      mirrored ^= bit;
    }
    mirrored ^= bit;
    if (at < mirrored) {
      std::swap(values[at], values[mirrored]);
    }
  }
  for (std::size_t half = 1; half < size; half *= 2) {
    const Complex turn = std::polar(1.0, sign * std::numbers::pi / static_cast<double>(half));
    for (std::size_t begin = 0; begin < size; begin += 2 * half) {
      Complex twiddle = 1;
      for (std::size_t at = begin; at < begin + half; ++at, twiddle *= turn) {
        const Complex odd = values[at + half] * twiddle;
        values[at + half] = values[at] - odd;
        values[at] += odd;
      }
    }
  }
}

}  // namespace

std::vector<Complex> analytic_signal(std::vector<Complex> values) {
  const std::size_t count = values.size();
  const Complex mean = std::reduce(values.begin(), values.end()) / static_cast<double>(count);
  for (Complex& value : values) {
    value -= mean;
  }
  values.resize(std::bit_ceil(count));
  transform(values, -1);
  // Negative frequencies go, and positive ones double.
  for (std::size_t at = 0; at < values.size(); ++at) {
    const double weight = 2 * at < values.size() ? 2 : 2 * at == values.size() ? 1 : 0;
    values[at] *= weight / static_cast<double>(values.size());
  }
  transform(values, 1);
  values.resize(count);
  return values;
}

}  // namespace assay::tunnel
