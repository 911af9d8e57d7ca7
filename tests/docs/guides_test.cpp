// The examples in the docs print what they show, and the links lead somewhere.
#include <fmt/format.h>

#include <set>

#include "base/text.h"
#include "docs/support.h"
#include "support/full_run.h"
#include "support/port.h"

namespace assay::test {
namespace {

struct Example {
  std::string name;
  std::string needs;
  /// Commands after `$ `, each followed by what it prints.
  std::string transcript;
};

std::vector<Example> examples() {
  const RE2 block(R"((?s)(?:<!-- needs: ([^>]*) -->\n)?```console\n(.*?)```)");
  std::vector<Example> all;
  for (const std::string& page : pages()) {
    const std::string text = read_file(source_root() / page);
    re2::StringPiece rest(text);
    Example one;
    for (int number = 1; RE2::FindAndConsume(&rest, block, &one.needs, &one.transcript); ++number) {
      one.name = fmt::format("{}_{}", page, number);
      RE2::GlobalReplace(&one.name, R"(\W)", "_");
      all.push_back(one);
    }
  }
  return all;
}

/// `...` stands for any part of a line or, on its own, for any lines. Times may differ.
bool fits(std::string shown, std::string printed) {
  for (std::string* text : {&shown, &printed}) {
    RE2::GlobalReplace(text, R"(\d+\.\d+ s\b)", "TIME");
  }
  std::string pattern;
  for (const std::string_view line : split_lines(shown)) {
    std::string quoted = RE2::QuoteMeta(std::string(line));
    RE2::GlobalReplace(&quoted, R"((\\\.){3})", ".*");
    // What is left out stops at the next command.
    pattern += line == "..." ? R"((?:(?:[^$\n].*)?\n)*)" : quoted + "\n";
  }
  return RE2::FullMatch(printed, pattern);
}

TEST(Transcripts, FitOnlyWhatTheyShow) {
  EXPECT_TRUE(fits("$ a\n...\nb ... d  (0.10 s)\n...\n", "$ a\nx\n\nb c d  (12.34 s)\n"));
  EXPECT_FALSE(fits("$ a\n7 passed\n", "$ a\n8 passed\n"));
  EXPECT_FALSE(fits("$ a\nb\n", "$ a\nb\nc\n"));
  EXPECT_FALSE(fits("$ a\nc\n", "$ a\nb\nc\n"));
  EXPECT_FALSE(fits("$ a\nb...c\n", "$ a\nb\nc\n"));
  EXPECT_FALSE(fits("$ a\n...\nc\n...\nb\n", "$ a\nb\nc\n"));
}

class Shown : public ::testing::TestWithParam<Example> {};

TEST_P(Shown, IsWhatTheExamplePrints) {
  for (const std::string_view need : split(GetParam().needs)) {
    if (need == "full") {
      REQUIRE_FULL_RUN();
    } else if (need == "x86-64") {
      REQUIRE_VALUES();
    } else {
      REQUIRE_TOOL(need);
    }
  }
  Workspace work;
  use_own_rust(work);
  fs::copy(source_root() / "examples", work.path() / "examples", fs::copy_options::recursive);
  std::string script = "assay() { \"$ASSAY\" \"$@\"; }\n";
  for (const std::string& command : captures(GetParam().transcript, R"((?m)^\$ (.*)$)")) {
    script += fmt::format("echo {}\n{}\n", shell_quoted("$ " + command), command);
  }
  const Reply reply = work.shell(script);
  EXPECT_TRUE(fits(GetParam().transcript, reply.out))
      << "the page shows\n"
      << GetParam().transcript << "\nbut it prints\n"
      << reply.out << reply.err;
}

INSTANTIATE_TEST_SUITE_P(Docs, Shown, ::testing::ValuesIn(examples()),
                         [](const auto& one) { return one.param.name; });

TEST(Guides, OpenWithAnExampleAndItsOutput) {
  const RE2 opening(R"(^[^`]*(?:`[^`]+`[^`]*)*```console\n\$ .*examples/.*\n(?:.*\n)*?[^$.`\n])");
  for (const char* job : {"audit", "verify", "move", "p", "mutate", "mine", "port", "tunnel"}) {
    const std::string text = read_file(source_root() / fmt::format("docs/{}.md", job));
    const std::string first = text.substr(0, std::min(text.find("\n## "), text.find("\n```\n")));
    EXPECT_TRUE(RE2::PartialMatch(first, opening)) << job;
  }
}

std::string without_code(std::string text) {
  RE2::GlobalReplace(&text, "(?s)```.*?```", "");
  return text;
}

/// As GitHub makes them.
std::vector<std::string> anchors_of(const fs::path& page) {
  std::vector<std::string> anchors = captures(without_code(read_file(page)), "(?m)^#+ (.*)$");
  for (std::string& anchor : anchors) {
    anchor = lower_case(anchor);
    RE2::GlobalReplace(&anchor, R"([^\w -])", "");
    std::ranges::replace(anchor, ' ', '-');
  }
  return anchors;
}

TEST(Links, LeadToAFileAndAHeadingAndToEveryPage) {
  std::set<fs::path> reached{source_root() / "README.md"};
  for (const std::string& name : pages()) {
    const fs::path page = source_root() / name;
    for (const std::string& link : captures(without_code(read_file(page)), R"(\]\(([^):]+)\))")) {
      const std::size_t mark = link.find('#');
      const fs::path target =
          mark == 0 ? page : (page.parent_path() / link.substr(0, mark)).lexically_normal();
      if (target != page) {
        reached.insert(target);
      }
      if (!fs::exists(target)) {
        ADD_FAILURE() << name << " links to " << link;
      } else if (mark != std::string::npos) {
        EXPECT_THAT(anchors_of(target), ::testing::Contains(link.substr(mark + 1)))
            << name << " links to " << link;
      }
    }
  }
  for (const std::string& name : pages()) {
    EXPECT_TRUE(reached.contains(source_root() / name)) << "nothing links to " << name;
  }
}

}  // namespace
}  // namespace assay::test
