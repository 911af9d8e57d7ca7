#pragma once

#include <exception>
#include <string>

#include "base/diagnostic.h"

namespace assay::p {

/// How a schedule ended.
enum class Fate : std::uint8_t {
  Finished,
  /// At the step bound.
  CutOff,
  /// Its chooser wanted no more.
  Dropped,
  OutOfTime,
  Foreign,
  // The rest are bugs.
  Assertion,
  UnhandledEvent,
  RunTimeError,
  Deadlock,
  HotAtEnd,
  HotTooLong,
  Limit,
};

constexpr bool is_bug(Fate fate) { return fate >= Fate::Assertion; }

/// Unwinds a schedule. The runner fills in the place, if it is absent.
struct Fault : std::exception {
  explicit Fault(Fate why, std::string what = {}, Span where = {})
      : fate(why), message(std::move(what)), span(where) {}

  Fate fate;
  std::string message;
  Span span;
};

template <typename... Args>
[[noreturn, gnu::cold]] void fail(Fate fate, fmt::format_string<Args...> format, Args&&... args) {
  throw Fault(fate, fmt::vformat(format, fmt::make_format_args(args...)));
}

}  // namespace assay::p
