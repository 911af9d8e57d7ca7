// docs/reference.md names every flag, setting and rule, and no other.
#include <fmt/format.h>

#include <set>

#include "base/text.h"
#include "docs/support.h"

namespace assay::test {
namespace {

using Names = std::set<std::string>;

/// The lines under this heading.
std::string section(std::string_view heading) {
  const std::string text = read_file(source_root() / "docs/reference.md");
  const std::size_t start = text.find(fmt::format("\n## {}\n", heading)) + 1;
  return text.substr(start, text.find("\n## ", start) - start);
}

void add(Names& names, const std::vector<std::string>& more) {
  names.insert(more.begin(), more.end());
}

/// What is in backticks in the first column.
Names listed_under(std::string_view heading) {
  Names names;
  for (const std::string& cell : captures(section(heading), R"(\n\| ([^|]*))")) {
    add(names, captures(cell, "`([^`]+)`"));
  }
  return names;
}

void expect_same(const Names& listed, const Names& real) {
  std::vector<std::string> missing;
  std::vector<std::string> invented;
  std::ranges::set_difference(real, listed, std::back_inserter(missing));
  std::ranges::set_difference(listed, real, std::back_inserter(invented));
  EXPECT_THAT(missing, IsEmpty()) << "add these to docs/reference.md";
  EXPECT_THAT(invented, IsEmpty()) << "docs/reference.md has these, and assay does not";
}

/// Adds "COMMAND FLAG" for the command and its verbs.
void add_real_flags(const Workspace& work, std::vector<std::string> words, Names& flags) {
  words.emplace_back("--help");
  const std::string help = work.run(words).out;
  words.pop_back();
  for (const std::string& spellings : captures(help, R"(\n  (-[\w,-]+))")) {
    for (const std::string_view flag : split(spellings, ",")) {
      if (!words.empty() && flag != "-h" && flag != "--help") {
        flags.insert(fmt::format("{} {}", words.front(), flag));
      }
    }
  }
  const std::string verbs = help.substr(std::min(help.find("Subcommands:"), help.size()));
  for (const std::string& verb : captures(verbs, R"(\n  (\w+))")) {
    words.push_back(verb);
    add_real_flags(work, words, flags);
    words.pop_back();
  }
}

/// A row is for the command in its heading, or else for those in its second column.
Names listed_flags() {
  const std::string text = section("Flags");
  Names flags;
  std::vector<std::string> heading;
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with("### ")) {
      heading = captures(line, "`(.*)`");
    } else if (line.starts_with("| `")) {
      const auto cells = split(line, "|");
      std::string commands(heading.empty() ? cells.at(1) : heading.front());
      RE2::Replace(&commands, "jobs", "audit verify test mutate mine port tunnel");
      for (const std::string_view command : split(commands, ", ")) {
        for (const std::string& flag : captures(cells.at(0), R"(`(-[\w-]+))")) {
          flags.insert(fmt::format("{} {}", command, flag));
        }
      }
    }
  }
  return flags;
}

TEST(Reference, HasEachFlagOfEachCommand) {
  Names real;
  add_real_flags(Workspace(), {}, real);
  expect_same(listed_flags(), real);
}

TEST(Reference, HasEachSetting) {
  const Workspace work;
  work.write("a.py", "");
  const auto is_known = [&](const std::string& key) {
    work.write("assay.toml", key + " = 1\n");
    const Reply reply = work.run({"tunnel", "static"});
    return !contains(reply.out + reply.err, "unknown setting");
  };
  EXPECT_FALSE(is_known("verify.absent"));
  EXPECT_FALSE(is_known("tunnel.loop.absent"));

  Names listed;
  for (const std::string& key : listed_under("Settings")) {
    // A number is no table of pairs.
    EXPECT_TRUE(is_known(key == "port.pairs" ? key + ".f" : key)) << key;
    add(listed, captures(key, R"((\w+))"));
  }
  Names real;
  const std::string general = read_file(source_root() / "src/settings/settings.cpp");
  add(real, captures(general, R"re(key [=!]= "(\w+)")re"));
  add(real, captures(general, R"re(\{"(\w+)", &)re"));
  const std::string tunnel = read_file(source_root() / "src/tunnel/options.cpp");
  for (const std::string& keys : captures(tunnel, R"(\ballow\([^,;]*, \{([^}]*)\})")) {
    add(real, captures(keys, R"((\w+))"));
  }
  expect_same(listed, real);
}

/// The words that stand where a rule does, in the source.
Names real_rules() {
  const auto around = [](std::string_view before, std::string_view after) {
    return fmt::format(R"re({}"([a-z]+(?:-[a-z]+)*)"{})re", before, after);
  };
  const std::array<RE2, 6> anywhere{around(R"(rule = (?:[^;,"]*\?\s*)?)", ""),
                                    around(R"(rule = [^;,]*\s:\s*)", ""),
                                    around("", R"(,\s*(?:[^;,"]*\? )?(?:report::)?Level::)"),
                                    around("", R"(\s*:\s*"[a-z-]+",\s*(?:report::)?Level::)"),
                                    around(R"((?:Level|Verdict)::\w+,\s*)", ","),
                                    around(R"(return \{)", R"(, "(?:an? |trust))")};
  const RE2 takes_rule(R"((?:string|string_view|char\*)&? rule[,;)])");
  const RE2 passes_rule(
      around(R"((?:Duty\{|\b(?:add|warn|solver_at_fault)\(|require_before\(\w+, ))", ","));

  // These are made from the names of verdicts.
  Names rules{"conditional",       "vacuous",
              "unknown",           "incomplete",
              "refuted",           "rejected",
              "candidate-fails",   "candidate-vacuous",
              "candidate-invalid", "candidate-inconclusive"};
  for (const auto& entry : fs::recursive_directory_iterator(source_root() / "src")) {
    const std::string text = entry.is_regular_file() ? read_file(entry.path()) : "";
    for (const RE2& pattern : anywhere) {
      add(rules, captures(text, pattern));
    }
    if (RE2::PartialMatch(text, takes_rule)) {
      add(rules, captures(text, passes_rule));
    }
  }
  return rules;
}

TEST(Reference, HasEachRule) { expect_same(listed_under("Rules"), real_rules()); }

}  // namespace
}  // namespace assay::test
