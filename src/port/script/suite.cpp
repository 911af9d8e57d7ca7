#include "port/script/suite.h"

#include <re2/re2.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/error.h"
#include "base/text.h"

namespace assay::port {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view split_script =
#include "split_script.inc"
    ;

constexpr std::size_t most_lines = 50'000;

bool is_shell(std::string_view script) {
  static const RE2 shell(R"(^#!\s*\S*/(env\s+(-S\s*)?)?(ba|da)?sh\b)");
  return !trim(script).starts_with("#!") || RE2::PartialMatch(trim(script), shell);
}

bool is_blank_or_comment(std::string_view line) {
  return trim(line).empty() || trim(line).starts_with('#');
}

bool is_heading(const Statement& statement) {
  static const RE2 heading(R"(\s*(echo|printf)\s[^|<>\n]*\n)");
  return !statement.runs_program && RE2::FullMatch(statement.code(), heading);
}

bool starts_paragraph(const Statement& statement) {
  return statement.start > 0 || is_heading(statement);
}

std::string function_defined_by(const Statement& statement) {
  static const RE2 definition(R"(^\s*(?:function\s+([\w:.-]+)|([\w:.-]+)\s*\(\s*\)))");
  std::string with_keyword;
  std::string name;
  RE2::PartialMatch(statement.code(), definition, &with_keyword, &name);
  return with_keyword + name;
}

std::string_view first_word(const Statement& statement) {
  const std::string_view code = trim(statement.code());
  return code.substr(0, code.find_first_of(" \t\n;"));
}

std::vector<std::string> counters_of(const Suite& suite) {
  static const RE2 word(R"(([A-Za-z_]\w*))");
  static const RE2 assignment(R"((?:^|[^\w$-])([A-Za-z_]\w*)\s*(?:\+\+|\+?=))");
  const auto all_matches = [](re2::StringPiece text, const RE2& pattern) {
    std::set<std::string> found;
    for (std::string name; RE2::FindAndConsume(&text, pattern, &name);) {
      found.insert(name);
    }
    return found;
  };
  std::string before;
  std::string epilogue;
  for (std::size_t index = 0; index < suite.statements.size(); ++index) {
    (index < start_of_epilogue(suite) ? before : epilogue) += suite.statements[index].code();
  }
  const std::set<std::string> called = all_matches(epilogue, word);
  for (const Statement& statement : suite.statements) {
    epilogue += called.contains(function_defined_by(statement)) ? statement.code() : "";
  }
  std::vector<std::string> names;
  std::ranges::set_intersection(all_matches(epilogue, word), all_matches(before, assignment),
                                std::back_inserter(names));
  // A status is the program's, not the script's opinion of it.
  std::erase_if(names, [&](const std::string& name) {
    return RE2::PartialMatch(before, fmt::format(R"(\b{}="?(\$\?|\$\([^(]|`))", name)) &&
           !RE2::PartialMatch(before, fmt::format(R"(\b{}="?(\$\(|`)expr\b)", name));
  });
  return names;
}

}  // namespace

bool follows_contract(std::string_view script) {
  static const RE2 verdict(R"(Test \S+ (started|passed))");
  return contains(script, "flow_results") && RE2::PartialMatch(script, verdict);
}

Suite read_suite(Workbench& bench, std::string script) {
  Suite suite{.text = std::move(script)};
  const fs::path& file = bench.options().settings.port.tests;
  const std::vector<std::string_view> lines = split_lines(suite.text);
  if (follows_contract(suite.text)) {
    suite.form = Suite::Form::Contract;
  }
  if (!is_shell(suite.text) || lines.size() > most_lines) {
    return suite;
  }
  bench.write(bench.folder() / "split", split_script);
  bench.write(bench.folder() / "script", suite.text);
  const process::Outcome outcome = bench.shell(
      bench.folder(),
      suite.form == Suite::Form::Contract ? "bash -O extglob -n script" : "bash split script", {});
  if (!outcome.succeeded()) {
    throw Error("bash cannot read the script:\n{}",
                outcome.exited()
                    ? boost::replace_all_copy(outcome.out, "script: line ", file.string() + ":")
                    : describe(outcome, bench.limits()));
  }
  std::size_t next = 0;
  for (const std::string_view last : split_lines(outcome.out)) {
    Statement statement;
    for (const std::size_t end = parse_integer(last).value_or(0);
         next < std::min(end, lines.size()); ++next) {
      if (statement.line == 0 && !is_blank_or_comment(lines[next])) {
        statement.line = static_cast<int>(next + 1);
        statement.start = statement.text.size();
      }
      statement.text += fmt::format("{}\n", lines[next]);
    }
    // What these hold does not last from one step to the next.
    if (!suite.statements.empty() && RE2::PartialMatch(statement.code(), R"(PIPESTATUS|\$_\b)") &&
        function_defined_by(statement).empty()) {
      suite.statements.back().text += statement.text;
    } else if (statement.line > 0) {
      suite.tests.push_back({suite.statements.size(), suite.statements.size() + 1});
      suite.statements.push_back(std::move(statement));
      suite.form = Suite::Form::Statements;
    }
  }
  return suite;
}

void group_statements(Suite& suite) {
  const std::vector<Statement>& all = suite.statements;
  std::set<std::string, std::less<>> functions;
  std::vector<std::size_t> runs;
  for (std::size_t index = 0; index < all.size(); ++index) {
    functions.insert(function_defined_by(all[index]));
    if (all[index].runs_program) {
      runs.push_back(index);
    }
  }
  suite.tests = {{0, all.size()}};
  const bool has_paragraphs =
      runs.size() > 1 &&
      std::any_of(&all[runs.front()] + 1, &all[runs.back()] + 1, starts_paragraph);
  for (std::size_t run = 1; run < runs.size(); ++run) {
    std::size_t start = runs[run];
    while (start > runs[run - 1] && !starts_paragraph(all[start])) {
      --start;
    }
    while (start > runs[run - 1] + 1 && all[start].start == 0 && is_heading(all[start - 1])) {
      --start;
    }
    if (start == runs[run - 1] &&
        (!has_paragraphs || functions.contains(first_word(all[runs[run]])))) {
      start = runs[run];
    }
    if (start > runs[run - 1]) {
      suite.tests.back().end = start;
      suite.tests.push_back({start, all.size()});
    }
  }
  suite.counters = counters_of(suite);
}

std::size_t start_of_epilogue(const Suite& suite) {
  return std::ranges::find(suite.statements.rbegin(), suite.statements.rend(), true,
                           &Statement::runs_program)
             .base() -
         suite.statements.begin();
}

int line_of(const Suite& suite, const Test& test) {
  const auto own = std::span(suite.statements).subspan(test.first, test.end - test.first);
  const auto run = std::ranges::find(own, true, &Statement::runs_program);
  return run == own.end() ? own.front().line : run->line;
}

std::string title_of(const Suite& suite, const Test& test) {
  static const RE2 quoted(R"re(^\s*(?:echo|printf)[^"']*["']([^"'\n]*\w[^"'\n]*))re");
  std::string title;
  for (const Statement& statement :
       std::span(suite.statements).subspan(test.first, test.end - test.first)) {
    if (is_heading(statement)) {
      RE2::PartialMatch(statement.code(), quoted, &title);
    } else if (statement.runs_program) {
      return shorten(title.empty() ? trim(split_lines(statement.code()).front()) : title, 70);
    }
  }
  return title;
}

}  // namespace assay::port
