// The packages and faulty files under tests/cases/move, which carry their own expectations.
#include "base/text.h"
#include "move/support.h"

namespace assay::test {
namespace {

struct Package {
  std::string name;
  std::vector<std::string> flags;
};

struct Expected {
  std::string result = "pass";
  std::string reason;
};

/// A test passes, unless it follows a comment such as `// fail: part of the reason`.
std::vector<Expected> expected_in(const fs::path& package) {
  std::vector<Expected> tests;
  Expected next;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(package / "sources"), {})) {
    const std::string text = read_file(file);
    for (const std::string_view written : split_lines(text)) {
      const std::string line(trim(written));
      if (line.starts_with("// fail: ") || line.starts_with("// not-run: ")) {
        next = {line.substr(3, line.find(':') - 3), line.substr(line.find(':') + 2)};
      } else if (line.starts_with("#[test") && !line.starts_with("#[test_only")) {
        tests.push_back(std::exchange(next, {}));
      }
    }
  }
  return tests;
}

using MovePackages = ::testing::TestWithParam<Package>;

TEST_P(MovePackages, GetTheirResults) {
  std::vector<std::string> arguments = GetParam().flags;
  arguments.push_back(move_case(GetParam().name));
  const Reply reply = run_tests(Workspace(), arguments);
  const Json& tests = test_job(reply).at("tests");
  const std::vector<Expected> expected = expected_in(move_case(GetParam().name));
  ASSERT_EQ(tests.size(), expected.size());
  std::size_t not_passing = 0;
  for (std::size_t at = 0; at < tests.size(); ++at) {
    EXPECT_EQ(tests[at].at("result"), expected[at].result) << tests[at];
    EXPECT_THAT(tests[at].value("reason", ""), HasSubstr(expected[at].reason)) << tests[at];
    not_passing += expected[at].result == "pass" ? 0 : 1;
  }
  EXPECT_EQ(reply.json.at("findings").size(), not_passing);
  EXPECT_EQ(reply.status, not_passing == 0 ? 0 : 1);
}

INSTANTIATE_TEST_SUITE_P(
    All, MovePackages,
    ::testing::Values(Package{"move_1", {"--language-version", "1"}},
                      Package{"move_2_1", {"--language-version", "2.1"}}, Package{"move_2_3"},
                      Package{"natives"}, Package{"expected_failures"}, Package{"failing"},
                      Package{"generated"},
                      Package{"limits", {"--max-steps", "3000000", "--memory", "2"}}),
    [](const auto& one) { return one.param.name; });

std::vector<std::string> faulty_files() {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(move_case("errors"))) {
    names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

using MoveErrors = ::testing::TestWithParam<std::string>;

/// Each error is written under its place, as `//   ^ message`.
TEST_P(MoveErrors, AreAllFoundInOneRun) {
  const std::string text = read_file(move_case("errors") / (GetParam() + ".move"));
  std::vector<std::string> expected;
  int number = 0;
  int last_code = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::size_t caret = line.find_first_not_of("/ ");
    if (line.starts_with("//") && caret != std::string_view::npos && line[caret] == '^') {
      expected.push_back(
          fmt::format("compile-error {}:{} {}", last_code, caret + 1, line.substr(caret + 2)));
    } else {
      last_code = number;
    }
  }
  const Workspace work;
  write_package(work, text);
  // Unlike `test`, an audit gives these as JSON.
  const Reply reply = work.run({"audit", "--json"});
  std::vector<std::string> found;
  for (const Json& finding : test_job(reply).at("findings")) {
    found.push_back(fmt::format("{} {}:{} {}", finding.value("rule", ""), finding.value("line", 0),
                                finding.value("column", 0), finding.value("message", "")));
  }
  EXPECT_EQ(found, expected);
  EXPECT_EQ(reply.status, 1);
}

INSTANTIATE_TEST_SUITE_P(All, MoveErrors, ::testing::ValuesIn(faulty_files()),
                         [](const auto& one) { return one.param; });

TEST(MoveSource, AnErrorShowsItsLineAndItsCause) {
  const Workspace work;
  write_package(work, R"(module 0x42::m {
    fun f(x: u64): u64 {
        let r = &x;
        x = 2;
        *r + x
    }
})");
  expect_refusal(run_tests(work), {"sources/case.move:4:9", "x = 2;", "while it is borrowed",
                                   "borrowed here, and used later", "sources/case.move:3:17"});
}

TEST(MoveSource, AnOlderVersionRefusesANewerFeatureByName) {
  const Workspace work;
  const auto with = [&](std::string_view name, const std::string& version) {
    return run_tests(work, {move_case(name), "--language-version", version});
  };
  expect_refusal(with("move_2_1", "1"), {"Move 1 does not have enums", "--language-version 2.0"});
  expect_refusal(with("move_2_1", "2.0"), {"compound assignment", "loop labels"});
  expect_refusal(with("move_2_3", "2.1"), {"Move 2.1 does not have function values"});
  expect_refusal(with("move_2_3", "2.2"), {"Move 2.2 does not have negation"});
}

std::string repeated(std::string_view part, int count) {
  std::string text;
  while (count-- > 0) {
    text += part;
  }
  return text;
}

TEST(MoveSource, DeepNestingEndsAtALimit) {
  const Workspace work;
  const int deep = 20'000;
  for (const std::string& body :
       {repeated("(", deep) + "1" + repeated(")", deep), repeated("{", deep) + repeated("}", deep),
        repeated("1 + ", deep) + "1", repeated("!", deep) + "true", "x" + repeated(".y", deep),
        repeated("if (true) 1 else ", deep) + "1", repeated("|| ", deep) + "1",
        "let x: " + repeated("vector<", deep) + "u8" + repeated(">", deep),
        "let " + repeated("S(", deep) + "x" + repeated(")", deep) + " = 1"}) {
    write_package(work, fmt::format("module 0x42::m {{ fun f() {{ {}; }} }}", body));
    expect_refusal(run_tests(work), {"nested or chained past the limit of 1000"});
  }
}

TEST(MoveSource, WhatGrowsByDoublingEndsAtALimit) {
  const Workspace work;
  std::string calls = "inline fun f0(): u64 { 1 }";
  std::string structs = "struct S0 {}";
  for (int n = 1; n < 200; ++n) {
    calls += n < 40 ? fmt::format("inline fun f{0}(): u64 {{ f{1}() + f{1}() }}", n, n - 1) : "";
    structs += fmt::format("struct S{0} {{ a: S{1}, b: S{1} }}", n, n - 1);
  }
  const std::string types = "struct P<A, B> has copy, drop { a: A, b: B } fun f(x: u8) {" +
                            repeated("let x = P { a: x, b: x };", 40) + "}";
  for (const auto& [items, message] :
       {std::pair(calls + "fun f(): u64 { f39() }", "with its inline calls, `f` is past the limit"),
        std::pair(structs, "nests past the limit of 128"),
        std::pair(types, "past the limit of 512 parts")}) {
    write_package(work, fmt::format("module 0x42::m {{ {} }}", items));
    expect_refusal(run_tests(work), {message});
  }
}

TEST(MoveSource, IsReadAsEditorsSaveIt) {
  const Workspace work;
  write_package(work,
                "\xEF\xBB\xBF// caf\xC3\xA9 caf\xE9\r\nmodule 0x42::m {\r\n"
                "\t/* a /* nested */ } */\r\n\t#[test]\r\n\tfun t() { b\"}\\\"\"; }\r\n}");
  EXPECT_THAT(results_of(run_tests(work)), ElementsAre("pass 0x42::m::t"));
  write_package(work, "// Old line ends\rmodule 0x42::m { #[test] fun t() {} }\r");
  expect_refusal(run_tests(work), {"case.move:1:17", "a carriage return alone"});
  write_package(work, std::string("\xFF\xFEm\0o\0", 6));
  expect_refusal(run_tests(work), {"UTF-16", "save it as UTF-8"});
  write_package(work, std::string((16 << 20) + 1, ' '));
  expect_refusal(run_tests(work), {"case.move", "past the limit of 16 MiB"});
}

}  // namespace
}  // namespace assay::test
