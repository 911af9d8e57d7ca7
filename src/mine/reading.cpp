#include "mine/reading.h"

#include <map>
#include <sstream>

#include "base/error.h"
#include "base/text.h"
#include "mine/repair.h"
#include "mine/tokens.h"

namespace assay::mine {
namespace {

using Json = nlohmann::json;

constexpr std::size_t most_bytes = std::size_t{8} << 20;
constexpr int deepest_json = 16;

/// Tokens from `first` to before `end`.
struct Block {
  std::size_t first = 0;
  std::size_t end = 0;
};

std::set<std::string, std::less<>> names_in(const p::Program& program) {
  const p::Syntax& syntax = program.syntax;
  std::set<std::string, std::less<>> names;
  const auto add = [&](const auto& list) {
    for (const auto& one : list) {
      names.emplace(one.name.text());
    }
  };
  for (const auto* list : {&syntax.types, &syntax.enums, &syntax.events, &syntax.interfaces}) {
    add(*list);
  }
  add(syntax.functions);
  add(syntax.machines);
  return names;
}

bool starts_spec(const Tokens& code, std::size_t at) {
  if (!code.is_among(at, {"spec", "Spec"}) || !code.is_name(at + 1)) {
    return false;
  }
  // A faulty heading starts one too, so that it is refused and not passed over as prose.
  const bool starts_line = at == 0 || code.place(at - 1).line != code.place(at).line;
  for (std::size_t next = at + 2; next < at + (starts_line ? 8 : 3); ++next) {
    if (code.is_among(next, {"observes", "observe", "{"})) {
      return true;
    }
  }
  return false;
}

/// A monitor that closes too early keeps what follows, so that it is refused and not cut short.
std::size_t end_of_spec(const Tokens& code, std::size_t first) {
  std::size_t limit = first + 1;
  while (limit < code.size() && !starts_spec(code, limit) && !code.spells(limit, {"`", "`", "`"})) {
    ++limit;
  }
  const std::size_t open = code.find(first, {"{"});
  const std::size_t end = code[open] == "{" ? code.partner(open) + 1 : limit;
  return end > limit || code.is_among(end, {"}", "state", "start", "hot", "cold", "on", "assert",
                                            "var", "else"})
             ? limit
             : end;
}

/// A function, type or enum, if one starts here.
std::optional<Block> helper_at(const Tokens& code, std::size_t at) {
  if (code[at] == "type" && code[at + 2] == "=") {
    return Block{at, code.find(at, {";"}) + 1};
  }
  if ((code[at] == "fun" && code[at + 2] == "(") || (code[at] == "enum" && code[at + 2] == "{")) {
    const std::size_t open = code.find(at, {"{", ";"});
    return Block{at, (code[open] == "{" ? code.partner(open) : open) + 1};
  }
  return std::nullopt;
}

void describe(const Tokens& code, Block spec, Candidate& candidate) {
  std::vector<std::string> claims;
  for (std::size_t at = spec.first; at < spec.end; ++at) {
    if (code[at] == "assert") {
      claims.push_back(code.in_one_line(at + 1, std::min(spec.end, code.find(at, {",", ";"}))));
    } else if (code[at] == "hot" && code[at + 1] == "state") {
      claims.push_back(fmt::format("eventually leaves {}", code[at + 2]));
    }
  }
  candidate.formula = shorten(decode_entities(fmt::format("{}", fmt::join(claims, "; "))), 1000);
}

Candidate candidate_of(const Tokens& code, Block spec,
                       const std::multimap<std::string_view, Block>& helpers) {
  Candidate candidate{.name = std::string(code[spec.first + 1]), .place = code.place(spec.first)};
  candidate.spec = candidate.name;
  std::string functions;
  std::set<std::size_t> taken;
  std::vector<Block> used{spec};
  for (std::size_t done = 0; done < used.size(); ++done) {
    for (std::size_t at = used[done].first; at < used[done].end; ++at) {
      const auto helper = helpers.find(code[at]);
      const bool is_own = done == 0 && code[at - 1] == "fun";
      if (helper != helpers.end() && taken.insert(helper->second.first).second && !is_own) {
        const Block block = used.emplace_back(helper->second);
        const std::string text(code.text(block.first, block.end));
        const auto [first, last] = helpers.equal_range(code[at]);
        if (std::any_of(first, last, [&](const auto& other) {
              return code.text(other.second.first, other.second.end) != text;
            })) {
          candidate.outcome = {
              Verdict::Invalid,
              fmt::format("it uses `{}`, which is declared twice, differently", code[at])};
        }
        if (code[block.first] == "fun") {
          functions += text + '\n';
        } else {
          candidate.declarations.push_back(text);
        }
      }
    }
  }
  // As members, they can clash with no other candidate's.
  candidate.code = code.text(spec.first, spec.end);
  candidate.code.insert(candidate.code.size() - 1, functions);
  fix_up(candidate);
  const Tokens mended(candidate.code);
  describe(mended, {0, mended.size()}, candidate);
  return candidate;
}

std::vector<Candidate> specs_in(std::string_view text, const p::Program& program) {
  const Tokens code{std::string(without_byte_order_mark(text))};
  const auto declared = names_in(program);
  std::vector<Block> specs;
  std::multimap<std::string_view, Block> helpers;
  std::set<std::string_view> names;
  for (std::size_t at = 0; at < code.size() && specs.size() <= most_candidates;) {
    if (starts_spec(code, at)) {
      names.insert(code[at + 1]);
      at = specs.emplace_back(Block{at, end_of_spec(code, at)}).end;
    } else if (const auto helper = helper_at(code, at); helper && helper->end <= code.size()) {
      if (!declared.contains(code[at + 1])) {
        helpers.emplace(code[at + 1], *helper);
      }
      for (std::size_t element = at + 3; code[at] == "enum" && element < helper->end; ++element) {
        if (code.is_name(element) && !declared.contains(code[at + 1])) {
          helpers.emplace(code[element], *helper);
        }
      }
      while (at < helper->end && !starts_spec(code, at)) {
        ++at;
      }
    } else {
      ++at;
    }
  }
  std::vector<Candidate> all;
  for (const Block spec : specs) {
    // The toolkit's test of vacuity, which assay does not need.
    constexpr std::string_view canary = "_canary";
    if (const std::string_view name = code[spec.first + 1];
        !name.ends_with(canary) || !names.contains(name.substr(0, name.size() - canary.size()))) {
      all.push_back(candidate_of(code, spec, helpers));
    }
  }
  return all;
}

std::string text_at(const Json& object, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (const auto found = object.find(key); found != object.end() && found->is_string()) {
      return *found;
    }
  }
  return "";
}

void collect(const Json& json, const p::Program& program, int depth, std::vector<Candidate>& all) {
  const std::string code =
      text_at(json, {"specCode", "spec_code", "fixedSource", "fixed_source", "code"});
  if (code.empty() && !json.contains("specCode") && !json.contains("spec_code") &&
      !json.contains("intent")) {
    for (const Json& item : json) {
      if (item.is_structured() && depth < deepest_json) {
        collect(item, program, depth + 1, all);
      }
    }
    return;
  }
  std::vector<Candidate> found = specs_in(code, program);
  if (found.empty()) {
    const std::string name = text_at(json, {"name"});
    found.push_back({.name = name.empty() ? "Unnamed" : name,
                     .spec = "Unnamed",
                     .outcome = {Verdict::Invalid, "its `specCode` holds no `spec`"}});
  }
  for (Candidate& candidate : found) {
    candidate.words = text_at(json, {"intent"});
    candidate.place = {};
    all.push_back(std::move(candidate));
  }
}

}  // namespace

std::vector<Json> objects_in(std::string_view text) {
  // Each failure may read to the end.
  constexpr int most_failures = 50;
  std::vector<Json> objects;
  std::istringstream stream{std::string(text)};
  int failures = 0;
  for (std::size_t at = text.find('{'); at != std::string_view::npos && failures < most_failures;
       at = text.find('{', at + 1)) {
    const std::size_t next = text.find_first_not_of(" \t\r\n", at + 1);
    if (next == std::string_view::npos || text[next] != '"') {
      continue;
    }
    try {
      Json object;
      stream.clear();
      stream.seekg(static_cast<std::streamoff>(at)) >> object;
      at = static_cast<std::size_t>(stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in)) - 1;
      objects.push_back(std::move(object));
    } catch (const Json::exception&) {
      ++failures;
    }
  }
  return objects;
}

std::vector<Candidate> candidates_in(std::string_view text, const std::string& file, Origin origin,
                                     const p::Program& program) {
  std::vector<Candidate> all;
  for (const Json& object : objects_in(text)) {
    collect(object, program, 0, all);
  }
  if (all.empty()) {
    all = specs_in(text, program);
  }
  for (Candidate& candidate : all) {
    candidate.origin = origin;
    candidate.place = origin == Origin::File
                          ? Place{file, candidate.place.line, candidate.place.column}
                          : Place{file};
  }
  return all;
}

std::vector<Candidate> read_candidates(const fs::path& file, const p::Program& program) {
  const std::string text = read_head(file, most_bytes + 1);
  if (text.size() > most_bytes) {
    throw Error("{} is past the limit of {} MiB", file.string(), most_bytes >> 20);
  }
  if (contains(text, {"\0", 1})) {
    throw Error("{} is binary, or UTF-16; save it as UTF-8", file.string());
  }
  if (lower_case(file.extension().native()) == ".json" || trim(text).starts_with("[{") ||
      trim(text).starts_with('{')) {
    try {
      std::ignore = Json::parse(text);
    } catch (const Json::exception& fault) {
      throw Error("{} is not JSON: {}", file.string(), shorten(fault.what(), 300));
    }
  }
  std::vector<Candidate> all = candidates_in(text, file, Origin::File, program);
  if (all.empty()) {
    throw Error("{} holds no candidate: there is no `spec NAME observes ...`, and no `specCode`",
                file.string());
  }
  if (all.size() > most_candidates) {
    throw Error("{} is past the limit of {} candidates", file.string(), most_candidates);
  }
  return all;
}

void rename(Candidate& candidate, const std::string& spec) {
  Tokens code(candidate.code);
  code.replace(1, 2, spec);
  candidate.code = code.edited();
  candidate.spec = spec;
}

void settle_names(std::vector<Candidate>& candidates, const p::Program& program) {
  std::set<std::string> bodies;
  std::erase_if(candidates, [&](const Candidate& one) {
    if (one.origin != Origin::Model) {
      return false;
    }
    const Tokens code(one.code);
    std::string body = code.in_one_line(2, code.size());
    std::erase(body, ' ');
    return !bodies.insert(body).second;
  });
  auto taken = names_in(program);
  std::map<std::string, int> last_number;
  for (Candidate& candidate : candidates) {
    std::string spec = candidate.spec;
    while (!taken.insert(spec).second) {
      spec = fmt::format("{}_{}", candidate.spec, ++last_number[candidate.spec] + 1);
    }
    if (spec != candidate.spec) {
      rename(candidate, spec);
      candidate.name = candidate.origin == Origin::File ? candidate.name : spec;
    }
  }
}

}  // namespace assay::mine
