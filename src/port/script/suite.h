// A test script, cut into tests at its top-level statements.
#pragma once

#include "port/record/workbench.h"

namespace assay::port {

struct Statement {
  /// With the comments and blank lines before it.
  std::string text;
  /// Where the statement itself starts, in `text` and in the script.
  std::size_t start = 0;
  int line = 0;
  bool runs_program = false;

  std::string_view code() const { return std::string_view(text).substr(start); }
};

using Counters = std::map<std::string, std::string>;

struct Test {
  std::size_t first = 0;
  std::size_t end = 0;
  /// The script's own counters after this test, as a good run leaves them.
  Counters expected;
};

struct Suite {
  enum class Form : std::uint8_t {
    /// A run_test.sh, which numbers its own tests.
    Contract,
    Statements,
    /// Not shell, or not to be cut: one test.
    Whole,
  };

  Form form = Form::Whole;
  std::string text;
  std::vector<Statement> statements;
  std::vector<Test> tests;
  /// The variables that the statements after the last run look at.
  std::vector<std::string> counters;
};

bool follows_contract(std::string_view script);
/// With a test for each statement. Throws if a shell script has a syntax error.
Suite read_suite(Workbench& bench, std::string script);
/// Once it is known which statements run the program.
void group_statements(Suite& suite);
/// The first statement after the last that runs the program.
std::size_t start_of_epilogue(const Suite& suite);
/// What the script calls the test, or else the command that runs the program.
std::string title_of(const Suite& suite, const Test& test);
int line_of(const Suite& suite, const Test& test);

}  // namespace assay::port
