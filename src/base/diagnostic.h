// What a language front end says about its source.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace assay {

/// A stretch of a source, which must outlive it.
struct Span {
  const Source* source = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  explicit operator bool() const { return source != nullptr; }
  std::string_view text() const {
    return source == nullptr ? std::string_view() : source->text().substr(begin, end - begin);
  }
  Place place() const { return source == nullptr ? Place{} : source->place(begin); }
  friend bool operator==(const Span&, const Span&) = default;
};

inline Span join(const Span& first, const Span& last) {
  return {first.source, first.begin, last.end};
}

struct Diagnostic {
  struct Note {
    std::string text;
    Span span;
  };

  Span span;
  std::string message;
  std::vector<Note> notes;
  std::string next_step;

  Diagnostic& note(Span where, std::string text) {
    notes.push_back({std::move(text), where});
    return *this;
  }
};

class Diagnostics {
 public:
  template <typename... Args>
  Diagnostic& error(Span span, fmt::format_string<Args...> format, Args&&... args) {
    return add(span, fmt::vformat(format, fmt::make_format_args(args...)));
  }
  Diagnostic& add(Span span, std::string message);
  void add(const Diagnostics& others);

  bool empty() const { return all_.empty(); }
  std::size_t size() const { return all_.size(); }
  /// By file and position, without repeats.
  std::vector<Diagnostic> sorted() const;

 private:
  std::vector<Diagnostic> all_;
};

/// Unwinds to where a front end can resume. Whoever throws it has added the diagnostic.
struct Abandoned : std::exception {};

/// Counts the depth of a recursive walk.
class Nesting {
 public:
  explicit Nesting(int& depth, int by = 1) : depth_(depth), before_(depth) { depth += by; }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { depth_ = before_; }

 private:
  int& depth_;
  int before_;
};

}  // namespace assay

template <>
struct fmt::formatter<assay::Span> : fmt::formatter<std::string_view> {
  auto format(const assay::Span& span, fmt::format_context& context) const {
    return fmt::formatter<std::string_view>::format(span.text(), context);
  }
};
