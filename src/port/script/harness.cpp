#include "port/script/harness.h"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include "base/text.h"

namespace assay::port {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view steps_script =
#include "steps_script.inc"
    ;
constexpr std::string_view journal_script =
#include "journal_script.inc"
    ;
constexpr std::string_view contract_script =
#include "contract_script.inc"
    ;

std::string_view without_first_line(std::string_view script) {
  return script.substr(script.find('\n') + 1);
}

enum class Role : std::uint8_t {
  Check,
  /// Later tests may need it, so it runs even after a failure.
  State,
  /// Nothing can safely run if it fails.
  Setup,
};

Role role_of(const Statement& statement) {
  static const RE2 definition(R"(^\s*(function\s|[\w:.-]+\s*\(\s*\)))");
  static const RE2 setup(R"(^\s*(cd|pushd|popd)\b|^\s*(export\s+)?\w+=.*\bmktemp\b|&&\s*cd\s)");
  static const RE2 state(
      R"(^\s*((export|set|unset|shopt|trap|source|declare|mkdir|rm|kill)\s|\.\s|\w+=[^`(]*$))");
  if (RE2::PartialMatch(statement.code(), definition)) {
    return Role::State;
  }
  return statement.runs_program                       ? Role::Check
         : RE2::PartialMatch(statement.code(), setup) ? Role::Setup
         : RE2::PartialMatch(statement.code(), state) ? Role::State
                                                      : Role::Check;
}

std::string steps_of(std::span<const Statement> statements) {
  std::string text;
  std::optional<Role> open;
  for (const Statement& statement : statements) {
    const Role role = role_of(statement);
    if (!open || (role != Role::Check && role != open) || (open == Role::Setup && role != open)) {
      text += fmt::format("{}if assay_step{}; then assay_resume && :\n", open ? "fi\n" : "",
                          role == Role::Setup ? " setup" : "");
    }
    open = role;
    text += statement.text.starts_with("#!") ? without_first_line(statement.text) : statement.text;
  }
  return text + (open ? "fi\n" : "");
}

/// What the script's first line asks of its shell.
std::string shell_options(std::string_view script) {
  static const RE2 flags(R"(^\s*#!.*sh\s+(-[euf]+)\b)");
  static const RE2 plain_shell(R"(^\s*#!\s*\S*/(env\s+)?(da)?sh\b)");
  std::string letters;
  std::string text =
      RE2::PartialMatch(script, flags, &letters) ? fmt::format("set {}\n", letters) : "";
  if (RE2::PartialMatch(script, plain_shell)) {
    text += "[ \"$(sh -c \"echo '\\t'\")\" = '\\t' ] || shopt -s xpg_echo\n";
  }
  return text;
}

template <typename Opening>
std::string all_steps(const Suite& suite, const Opening& opening, bool saves_counters) {
  std::string text = shell_options(suite.text);
  const std::span statements(suite.statements);
  for (const Test& test : suite.tests) {
    // The epilogue judges the counters itself, and may end the script.
    const std::size_t epilogue =
        &test == &suite.tests.back() ? std::max(start_of_epilogue(suite), test.first) : test.end;
    text += fmt::format("\nassay_step && {}\n", opening(&test - suite.tests.data() + 1));
    text += steps_of(statements.subspan(test.first, epilogue - test.first));
    if (saves_counters && !suite.counters.empty()) {
      text += fmt::format("assay_step && assay_save_counters {}\n", fmt::join(suite.counters, " "));
    }
    for (const auto& [name, value] : test.expected) {
      text += fmt::format("assay_step && assay_expect {}={}\n", name, value);
    }
    text += steps_of(statements.subspan(epilogue, test.end - epilogue));
  }
  std::string end = "END_OF_STEPS";
  while (contains(text, end)) {
    end += '_';
  }
  return fmt::format("IFS= read -r -d '' assay_steps <<'{0}'\n{1}{0}\n\n{2}", end, text,
                     without_first_line(steps_script));
}

}  // namespace

std::string as_journal(const Suite& suite) {
  const auto opening = [](std::size_t number) { return fmt::format("assay_open_test {}", number); };
  return fmt::format("#!/usr/bin/env bash\n{}{}", all_steps(suite, opening, true),
                     without_first_line(journal_script));
}

std::string as_run_test(const Suite& suite, const fs::path& program) {
  const auto opening = [&](std::size_t number) {
    return fmt::format(
        "LD_PRELOAD=libtracer.so TRACE_OUTPUT=$PWD/flow_results/test{0}_trace.log \\\n"
        "  assay_open_test {0} {1} && assay_trace_test",
        number,
        shell_quoted(fmt::format("./test_binaries/{}_t{}", program.filename().string(), number)));
  };
  return fmt::format(R"(#!/usr/bin/env bash
{}. Run it from where you ran the original.
failed=0
mkdir -p flow_results
assay_program={} assay_tests={}
assay_tracer=${{ASSAY_TRACER:-{}}}

{}
{}exit $failed
)",
                     generated_mark, shell_quoted(program.native()), suite.tests.size(),
                     shell_quoted(tracer_folder().native()), all_steps(suite, opening, false),
                     without_first_line(contract_script));
}

}  // namespace assay::port
