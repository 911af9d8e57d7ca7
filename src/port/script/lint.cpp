#include "port/script/lint.h"

#include <re2/re2.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/text.h"
#include "port/script/harness.h"

namespace assay::port {
namespace {

using report::Level;

/// What each test needs. `@` is its number, written out or through a variable.
struct Duty {
  std::string_view rule;
  std::string_view pattern;
  std::string_view lack;
};

constexpr std::array duties{
    Duty{"per-test-binary", "test_binaries", "runs nothing from test_binaries/"},
    Duty{"preload", R"(LD_PRELOAD=\S*libtracer\.so)", "does not set LD_PRELOAD=libtracer.so"},
    Duty{"exit-status", R"(\bfailed=(1|\$\(\()|\(\(\s*(\+\+)?failed)",
         "does not set `failed=1` when it fails"},
    Duty{"per-test-binary", R"(_t@\D)",
         "does not run a binary of its own, test_binaries/PROGRAM_tN"},
    Duty{"trace-output", R"(TRACE_OUTPUT=.*flow_results/+test@_trace\.log)",
         "does not set TRACE_OUTPUT to $PWD/flow_results/testN_trace.log"},
    Duty{"passed-line", R"(Test @ passed)", "never prints `Test N passed`"},
    Duty{"failed-line", R"(Test @ failed)", "never prints `Test N failed`"},
    Duty{"failed-line",
         R"(Test @ failed.*(>&\s*2|>&"?\$\w*err|/dev/stderr)|>&\s*2\s.*Test @ failed)",
         "does not print `Test N failed` on standard error"},
    Duty{"ended-line", R"(Test @ ended)", "never prints `Test N ended`"},
    Duty{"success-log", R"((?:test@|\$\{\w+\})_success\.log)",
         "does not save flow_results/testN_success.log"},
    Duty{"fail-log", R"((?:test@|\$\{\w+\})_fail\.log)",
         "does not save flow_results/testN_fail.log"},
};

constexpr std::string_view variable = R"("?\$\{?\w+\}?"?)";

class Linter {
 public:
  explicit Linter(const Source& script)
      : script_(script), code_(without_byte_order_mark(script.text())) {
    // Comments go, and every offset stays.
    code_.insert(0, script.text().size() - code_.size(), ' ');
    static const RE2 comment(R"((?m)^[ \t]*(#.*)$)", RE2::Latin1);
    re2::StringPiece found;
    for (re2::StringPiece rest(code_); RE2::FindAndConsume(&rest, comment, &found);) {
      std::fill_n(code_.begin() + (found.data() - code_.data()), found.size(), ' ');
    }
    std::ranges::replace(code_, '\r', ' ');
    find_tests();
  }

  std::vector<report::Finding> run() {
    check_first_line();
    const std::size_t first = tests_.empty() ? code_.size() : tests_.front().second;
    require_before(first, "prologue", R"((?m)(^|[\s;])failed=0\b)",
                   "`failed=0` must come before the first test");
    require_before(first, "prologue", R"(mkdir\s+-p\s.*flow_results)",
                   "`mkdir -p flow_results` must come before the first test");
    if (!find(R"((?m)^\s*exit\s+"?\$\{?failed\}?"?\s*\z)")) {
      add("epilogue", "the script must end with `exit $failed`", code_.find_last_not_of(" \t\n"));
    }
    if (!contains(script_.text(), generated_mark)) {
      forbid(R"((?m)^\s*(set\s+(?:-\w*e|-o\s+errexit)))", Level::Error, "stops-early",
             "`set -e` stops the script at a failure, and later tests must still run");
      forbid(R"((\|\|\s*true)\s*\n\s*exit_code=)", Level::Error, "hidden-status",
             "`|| true` hides the program's status from `exit_code`");
    }
    if (tests_.empty() && !find(fmt::format("Test {} started", variable))) {
      add("started-line", "no test prints `Test N started`", 0);
    }
    for (std::size_t index = 0; index < tests_.size(); ++index) {
      const auto [number, start] = tests_[index];
      if (std::cmp_not_equal(number, index == 0 ? 1 : tests_[index - 1].first + 1)) {
        add("numbering",
            fmt::format("test {} is out of turn; tests count from 1, with no gap or repeat",
                        number),
            start);
      }
      check_test(std::to_string(number), start,
                 index + 1 < tests_.size() ? tests_[index + 1].second : code_.size());
    }
    if (tests_.empty()) {
      check_test("N", 0, code_.size());
    }
    return std::move(findings_);
  }

 private:
  void find_tests() {
    static const RE2 started(R"(Test (\d{1,6}) started)", RE2::Latin1);
    int number = 0;
    for (re2::StringPiece rest(code_); RE2::FindAndConsume(&rest, started, &number);) {
      tests_.emplace_back(number, code_.rfind('\n', rest.data() - code_.data() - 1) + 1);
    }
  }

  std::optional<std::size_t> find(const std::string& pattern, std::size_t begin = 0,
                                  std::size_t end = std::string::npos) const {
    re2::StringPiece found;
    return RE2(pattern, RE2::Latin1)
                   .Match(code_, begin, std::min(end, code_.size()), RE2::UNANCHORED, &found, 1)
               ? std::optional(
                     found.data() - code_.data() +
                     std::string_view(found.data(), found.size()).find_first_not_of(" \t\n"))
               : std::nullopt;
  }

  void add(std::string_view rule, std::string message, std::size_t offset,
           Level level = Level::Error) {
    findings_.push_back({std::string(rule), level, std::move(message),
                         script_.place(offset < code_.size() ? offset : 0)});
  }

  void require_before(std::size_t end, std::string_view rule, const std::string& pattern,
                      std::string message) {
    if (!find(pattern, 0, end)) {
      add(rule, std::move(message), end);
    }
  }

  void forbid(const std::string& pattern, Level level, std::string_view rule, std::string message) {
    if (const auto found = find(pattern)) {
      add(rule, std::move(message), *found, level);
    }
  }

  void check_first_line() {
    const std::string_view text = script_.text();
    if (contains(text, "\r\n") || text.starts_with(byte_order_mark)) {
      add("line-ends",
          "assay reads this, but bash takes neither CRLF line ends nor a byte order mark", 0,
          Level::Warning);
    } else if (!text.starts_with("#!")) {
      add("first-line", "the first line should be #!/bin/bash", 0, Level::Warning);
    }
  }

  void check_test(const std::string& number, std::size_t begin, std::size_t end) {
    const std::string name = tests_.empty() ? "a test" : "test " + number;
    // A function that is defined before the tests may do a part for all of them.
    const std::size_t shared_end = tests_.empty() ? code_.size() : tests_.front().second;
    const auto with = [](std::string_view pattern, std::string_view own) {
      return boost::replace_all_copy(std::string(pattern), "@", own);
    };
    std::set<std::string_view> broken;
    for (const Duty& duty : duties) {
      const std::string by_variable = with(duty.pattern, variable);
      const bool is_done =
          find(with(duty.pattern, tests_.empty() ? R"(\d+)" : number), begin, end) ||
          find(by_variable, begin, end) || find(by_variable, 0, shared_end);
      if (!is_done && broken.insert(duty.rule).second) {
        add(duty.rule, fmt::format("{} {}", name, duty.lack), begin);
      }
    }
  }

  const Source& script_;
  std::string code_;
  /// The number and the start of each that has one written out.
  std::vector<std::pair<int, std::size_t>> tests_;
  std::vector<report::Finding> findings_;
};

}  // namespace

std::vector<report::Finding> lint(const Source& script) { return Linter(script).run(); }

}  // namespace assay::port
