#include <map>

#include "mine/repair.h"
#include "mine/tokens.h"

namespace assay::mine {
namespace {

void mend_not_in(Tokens& code) {
  const std::initializer_list<std::string_view> looser{
      ",", ";", "&&", "||", "==", "!=", "=", "assert", "return", "{", "}", "(", "["};
  for (std::size_t at = 1; at < code.size(); ++at) {
    if (!code.is_among(at, {"!", "not"}) || code[at + 1] != "in") {
      continue;
    }
    std::size_t first = at;
    while (first > 0 && !code.is_among(first - 1, looser)) {
      first =
          std::min(first - 1, code.is_among(first - 1, {")", "]"}) ? code.partner(first - 1) : at);
    }
    code.insert_before(first, "!(");
    code.replace(at, at + 2, "in");
    code.insert_after(code.find(at + 2, {",", ";", "&&", "||", "==", "!="}) - 1, ")");
  }
}

void mend_for(Tokens& code) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] == "for" && code[at + 1] == "(" && code[at + 3] == "in") {
      code.replace(at, at + 1, "foreach");
    }
  }
}

/// At the top of the body, this local would hide a field from code outside its own block.
bool would_hide_field(const Tokens& code, std::size_t open, std::size_t name, std::size_t end) {
  bool is_field = false;
  for (std::size_t at = code.find(code.find(0, {"{"}) + 1, {"var"}); code[at] == "var";
       at = code.find(at + 1, {"var"})) {
    is_field |= code[code.find(at, {code[name], ":"})] == code[name];
  }
  const std::size_t block_end = code.find(end, {});
  for (std::size_t at = open; is_field && at < code.partner(open); ++at) {
    if (at != name && (at < end || at > block_end) && code[at] == code[name] &&
        code[at - 1] != ".") {
      return true;
    }
  }
  return false;
}

void hoist_in_body(Tokens& code, std::size_t open) {
  std::map<std::string_view, std::string> declared;
  std::string hoisted;
  std::size_t next_leading = open + 1;
  for (std::size_t at = open + 1; at < code.partner(open); ++at) {
    if (code[at] != "var") {
      continue;
    }
    const std::size_t colon = code.find(at, {":", ";"});
    const std::size_t sign = code.find(colon, {"=", ";"});
    const std::size_t end = code.find(sign, {";"});
    const bool has_value = sign != end;
    if (code[colon] != ":" || code[end] != ";" || (has_value && colon != at + 2) ||
        would_hide_field(code, open, at + 1, end)) {
      continue;
    }
    const std::string type = code.in_one_line(colon + 1, sign);
    const bool stays = at == next_leading && !has_value;
    std::string reset;
    for (std::size_t name = at + 1; name < colon; name += 2) {
      // A second declaration with another type is left for the compiler to refuse.
      if (std::exchange(declared[code[name]], type) != type && !stays) {
        hoisted += fmt::format(" var {}: {};", code[name], type);
      }
      reset += fmt::format("{} = default({});", code[name], type);
    }
    if (stays) {
      next_leading = end + 1;
    } else if (has_value) {
      code.replace(at, sign, std::string(code[at + 1]));
    } else {
      code.replace(at, end + 1, reset);
    }
    at = end;
  }
  if (!hoisted.empty()) {
    code.insert_after(open, hoisted);
  }
}

void mend_variables(Tokens& code) {
  // A brace within the monitor opens a state or a function. One within a state opens a handler.
  bool is_function = false;
  for (std::size_t at = code.find(0, {"{"}) + 1; at < code.size(); ++at) {
    if (code.is_among(at, {"state", "fun", "on", "entry", "exit"})) {
      is_function = code[at] != "state";
    } else if (code[at] == "{" && is_function) {
      hoist_in_body(code, at);
      at = code.partner(at);
    } else if (const std::size_t sign = code[at] == "var" ? code.find(at, {"=", ";"}) : at;
               code[at] == "var" && code[sign] == "=" && code[sign + 2] == ";" &&
               code.is_among(sign + 1, {"0", "false", "\"\"", "null"})) {
      // A field starts with this value anyway.
      code.replace(sign, sign + 2, "");
    }
  }
}

}  // namespace

std::string decode_entities(std::string text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> entities{
      {{"lt", "<"}, {"gt", ">"}, {"amp", "&"}, {"quot", "\""}}};
  // Some text has been escaped twice.
  for (int pass = 0; pass < 2 && text.find('&') != std::string::npos; ++pass) {
    Tokens code(text);
    for (std::size_t at = 0; at < code.size(); ++at) {
      for (const auto& [name, mark] : entities) {
        if (code.spells(at, {"&", name, ";"})) {
          code.replace(at, at + 3, std::string(mark));
        } else if (code.spells(at, {"&", "#", std::to_string(int{mark[0]}), ";"})) {
          code.replace(at, at + 4, std::string(mark));
        }
      }
    }
    text = code.edited();
  }
  return text;
}

void fix_up(Candidate& candidate) {
  if (std::string decoded = decode_entities(candidate.code); decoded != candidate.code) {
    candidate.code = std::move(decoded);
    candidate.repairs.emplace_back("decoded HTML entities");
  }
  for (const auto& [mend, words] : {std::pair(&mend_not_in, "rewrote `!in`"),
                                    {mend_for, "rewrote `for` as `foreach`"},
                                    {mend_variables, "moved `var` to the top of its body"}}) {
    Tokens code(candidate.code);
    mend(code);
    if (code.is_edited()) {
      candidate.code = code.edited();
      candidate.repairs.emplace_back(words);
    }
  }
}

}  // namespace assay::mine
