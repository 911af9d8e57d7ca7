#include "mine/tokens.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace assay::mine {

Tokens::Tokens(std::string text)
    : source_("", std::move(text)), tokens_(p::lex_loosely(source_)), partners_(size(), size()) {
  // Each kind pairs on its own, so that a stray `(` does not unsettle the braces.
  std::array<std::vector<std::size_t>, 3> open;
  for (std::size_t at = 0; at < size(); ++at) {
    const std::size_t kind = std::string_view("{}()[]").find((*this)[at][0]);
    if (kind == std::string_view::npos) {
      continue;
    }
    if (std::vector<std::size_t>& stack = open.at(kind / 2); kind % 2 == 0) {
      stack.push_back(at);
    } else if (!stack.empty()) {
      partners_[partners_[at] = stack.back()] = at;
      stack.pop_back();
    }
  }
}

bool Tokens::is_among(std::size_t at, std::initializer_list<std::string_view> words) const {
  return std::ranges::count(words, (*this)[at]) > 0;
}

bool Tokens::spells(std::size_t at, std::initializer_list<std::string_view> words) const {
  std::size_t next = at;
  return std::ranges::all_of(words, [&](std::string_view word) {
    const bool touches = next == at || token(next - 1).span.end == token(next).span.begin;
    return (*this)[next++] == word && touches;
  });
}

std::size_t Tokens::find(std::size_t from, std::initializer_list<std::string_view> words) const {
  while (from < size() && !is_among(from, words) && !is_among(from, {"}", ")", "]"})) {
    from = (is_among(from, {"{", "(", "["}) ? partner(from) : from) + 1;
  }
  return std::min(from, size());
}

std::string_view Tokens::text(std::size_t first, std::size_t end) const {
  return first >= end ? "" : join(token(first).span, token(end - 1).span).text();
}

std::string Tokens::in_one_line(std::size_t first, std::size_t end) const {
  std::string line;
  for (std::size_t at = first; at < std::min(end, size()); ++at) {
    (line += at > first && token(at - 1).span.end != token(at).span.begin ? " " : "") +=
        (*this)[at];
  }
  return line;
}

void Tokens::replace(std::size_t first, std::size_t end, std::string text) {
  const std::string_view old = this->text(first, end);
  text.append(std::ranges::count(old, '\n'), '\n');
  edits_.push_back(
      {token(first).span.begin, token(first).span.begin + old.size(), std::move(text)});
}

void Tokens::insert_after(std::size_t at, std::string text) {
  edits_.push_back({token(at).span.end, token(at).span.end, std::move(text)});
}

std::string Tokens::edited() const {
  std::vector<Edit> edits = edits_;
  std::ranges::stable_sort(edits, {},
                           [](const Edit& one) { return std::pair(one.begin, one.end); });
  std::string text;
  std::size_t done = 0;
  for (const Edit& edit : edits) {
    if (edit.begin >= done) {
      (text += source_.text().substr(done, edit.begin - done)) += edit.text;
      done = edit.end;
    }
  }
  return text += source_.text().substr(done);
}

}  // namespace assay::mine
