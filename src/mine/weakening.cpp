// The code before a repair does not compile, so the two can be compared only as tokens. Each
// assertion must stay, with the same condition under the same tests.
#include <algorithm>
#include <map>

#include "base/text.h"
#include "mine/repair.h"
#include "mine/tokens.h"

namespace assay::mine {
namespace {

using Words = std::vector<std::string_view>;

struct Claim {
  std::string text;
  /// The tests and handlers around it, and then its condition.
  Words words;
  bool is_trivial = false;
};

bool is_call_statement(const Tokens& code, std::size_t at) {
  return code.is_name(at) && code[at + 1] == "(" && code[code.partner(at + 1) + 1] == ";" &&
         code.is_among(at - 1, {";", "{", "}", ")", "else"});
}

void append(const Tokens& code, std::size_t first, std::size_t end, Words& words) {
  static const std::map<std::string_view, std::string_view> spellings{
      {"not", "!"}, {"and", "&&"}, {"or", "||"}, {"True", "true"}, {"False", "false"}};
  while (first + 1 < end && code[first] == "(" && code.partner(first) == end - 1) {
    ++first;
    --end;
  }
  for (std::size_t at = first; at < end; ++at) {
    words.push_back(spellings.contains(code[at]) ? spellings.at(code[at]) : code[at]);
  }
}

/// Just past the statement that starts here.
std::size_t end_of_statement(const Tokens& code, std::size_t at) {
  const std::size_t stop = code.find(at, {";", "{"});
  return (code[stop] == "{" ? code.partner(stop) : stop) + 1;
}

std::vector<Claim> claims_in(const Tokens& code) {
  constexpr std::size_t deepest = 100;
  std::vector<Claim> claims;
  // Each with the token at which it ends.
  std::vector<std::pair<std::size_t, Words>> around;
  for (std::size_t at = 0; at < code.size(); ++at) {
    std::erase_if(around, [&](const auto& one) { return one.first <= at; });
    if (code.is_among(at, {"if", "while", "else", "on"}) && around.size() < deepest) {
      const std::size_t end = code[at] == "on"     ? code.find(at, {"do", "goto"})
                              : code[at] == "else" ? at + 1
                                                   : code.partner(at + 1) + 1;
      append(code, at + 1, end,
             around.emplace_back(end_of_statement(code, end), Words{code[at]}).second);
    } else if (code.is_among(at, {"assert", "return", "goto"}) || is_call_statement(code, at)) {
      // What leads to an assertion, or away from one, is part of the claim.
      std::size_t first = code[at] == "assert" ? at + 1 : at;
      std::size_t end = code.find(first, {",", ";", "with"});
      // Written as a call, with its message inside.
      if (code[first] == "(" && code[code.partner(first) + 1] == ";") {
        end = code.find(++first, {","});
      }
      Claim& claim = claims.emplace_back(Claim{code.in_one_line(first, end)});
      for (const auto& test : around) {
        claim.words.insert(claim.words.end(), test.second.begin(), test.second.end());
      }
      append(code, first, end, claim.words);
      const std::size_t sign = code.find(first, {"==", "<=", ">=", ";"});
      claim.is_trivial =
          sign < end && code.in_one_line(first, sign) == code.in_one_line(sign + 1, end);
    }
  }
  return claims;
}

std::size_t count_in(const Tokens& code, std::initializer_list<std::string_view> words) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    count += code.is_among(at, words) ? 1 : 0;
  }
  return count;
}

}  // namespace

std::string weakening_in(const std::string& before, const std::string& after,
                         std::string_view errors) {
  const Tokens old_code(before);
  const Tokens new_code(after);
  const auto is_same_word = [&](std::string_view old_word, std::string_view new_word) {
    const auto is_name = [](std::string_view word) {
      return std::isalpha(static_cast<unsigned char>(word[0])) != 0 && word != "true" &&
             word != "false";
    };
    return old_word == new_word || (is_name(old_word) && is_name(new_word) &&
                                    contains(errors, fmt::format("`{}`", old_word)));
  };
  std::vector<Claim> kept = claims_in(new_code);
  for (const Claim& claim : claims_in(old_code)) {
    const auto same = std::ranges::find_if(kept, [&](const Claim& other) {
      return std::ranges::equal(claim.words, other.words, is_same_word) &&
             claim.is_trivial == other.is_trivial;
    });
    if (same == kept.end()) {
      return fmt::format("it drops or changes `{}`, or the tests around it",
                         shorten(claim.text, 120));
    }
    kept.erase(same);
  }
  if (count_in(new_code, {"hot"}) < count_in(old_code, {"hot"})) {
    return "it drops a hot state";
  }
  const std::initializer_list<std::string_view> exits{"return", "break", "continue", "goto",
                                                      "raise"};
  return count_in(new_code, exits) > count_in(old_code, exits) ? "it adds a way past its assertions"
                                                               : "";
}

}  // namespace assay::mine
