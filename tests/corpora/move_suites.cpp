// Compares the Move engine with the results recorded in a checkout of move-language/move-on-aptos.
//   move_suites CHECKOUT [PART_OF_A_PATH]
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "lang/move/natives/format.h"
#include "lang/move/natives/natives.h"
#include "lang/move/natives/table.h"
#include "lang/move/package/load.h"
#include "lang/move/unit_tests.h"

namespace assay::move {
namespace {

/// The suites were recorded with this version.
constexpr Version recorded_version = Version::V2_1;
constexpr double least_agreement = 0.98;

/// Parts of a path and of how it differs. Any other difference in a transactional test is a fault.
struct Explained {
  std::string_view path;
  std::string_view difference;
  std::string_view reason;
};

constexpr std::array explained = std::to_array<Explained>({
    {"/access_control/", "access specifiers", "explained: access specifiers are refused by name"},
    {"/dotdot/nested.move", "expected `rejected`, got ``",
     "explained: the recorded compiler takes an exhaustive match for an incomplete one"},
    {"/enum/bug-14296.move", "expected `rejected`, got ``",
     "explained: the recorded compiler takes an exhaustive match for an incomplete one"},
    {"move-compiler/transactional-tests/tests/control_flow/binop_eval_order.move",
     "expected `4`, got `3`", "explained: the first compiler had another order of evaluation"},
    {"move-compiler/transactional-tests/tests/evaluation_order/lazy_assert.move",
     "no function `assert`", "explained: only the first compiler has `assert` without `!`"},
    {"move-compiler/transactional-tests/tests/parser/underscore_v1.move", "constant `_`",
     "explained: only the first compiler reads `_` as a variable"},
});

struct Tally {
  std::size_t agreed = 0;
  std::size_t total = 0;
  std::size_t unexplained = 0;

  void add(const fs::path& file, std::string_view difference) {
    ++total;
    if (difference.empty()) {
      ++agreed;
      return;
    }
    const auto* known = std::ranges::find_if(explained, [&](const Explained& one) {
      return contains(file.native(), one.path) && contains(difference, one.difference);
    });
    unexplained += known == explained.end() ? 1 : 0;
    fmt::print("  {}: {}\n", file.string(), known == explained.end() ? difference : known->reason);
  }
  double share() const { return static_cast<double>(agreed) / static_cast<double>(total); }
};

std::string first_of(const Diagnostics& diagnostics) {
  const Diagnostic first = diagnostics.sorted().at(0);
  return fmt::format("line {}: {}", first.span.place().line, first.message);
}

class Suites {
 public:
  Suites(const fs::path& checkout, std::string_view filter)
      : root_(checkout / "language"), filter_(filter) {}

  bool run() {
    const std::string tests = "move-compiler-v2/tests/";
    Tally named;
    for (const char* part : {"checking", "ability-check", "reference-safety"}) {
      check_all(tests + part, named);
    }
    Tally others;
    for (const char* part :
         {"more-v1", "visibility-checker", "acquires-checker", "uninit-use-checker", "folding",
          "cyclic-instantiation-checker", "op-equal", "unit_test/test", "bytecode-generator"}) {
      check_all(tests + part, others);
    }
    Tally runs;
    for (const fs::path compiler : {"move-compiler-v2", "move-compiler"}) {
      for (const fs::path& file : files_in(compiler / "transactional-tests/tests")) {
        runs.add(file.lexically_relative(root_), compare_transcript(file));
      }
    }
    fmt::print("checking, ability and reference-safety tests: {} of {} agree\n", named.agreed,
               named.total);
    fmt::print("other compiler tests: {} of {} agree\n", others.agreed, others.total);
    fmt::print("transactional tests: {} of {} agree; {} unexplained\n", runs.agreed, runs.total,
               runs.unexplained);
    // Only a filter excuses a suite with no files.
    const bool has_all = named.total > 0 && runs.total > 0;
    return (filter_.empty() ? has_all : named.total + others.total + runs.total > 0) &&
           (named.total == 0 || named.share() >= least_agreement) && runs.unexplained == 0;
  }

 private:
  std::vector<fs::path> files_in(const fs::path& folder) const {
    std::vector<fs::path> files = move_files_in(root_ / folder);
    std::erase_if(files, [&](const fs::path& file) { return !contains(file.native(), filter_); });
    return files;
  }

  /// Where it is a comparison of the two compilers, the second one's side.
  static std::string recorded(const fs::path& file) {
    for (const char* extension : {".exp", ".optimize.exp", ".optimize-no-acquires-check.exp",
                                  ".operator-eval-lang-2.exp"}) {
      if (const fs::path found = fs::path(file).replace_extension(extension); fs::exists(found)) {
        std::string text = read_file(found);
        if (text.starts_with("comparison between")) {
          RE2::GlobalReplace(&text, R"((?m)^(-.*\n|[=+] ?))", "");
        }
        return text;
      }
    }
    return {};
  }

  /// The last text is the root package. A module of it stands in for the library's own.
  std::unique_ptr<Program> build(std::span<const std::string> texts, bool with_library,
                                 bool with_tests, Diagnostics& diagnostics) {
    std::vector<Package> packages(2);
    for (Package& package : packages) {
      for (const auto& [name, value] : {std::pair("std", 1),
                                        {"aptos_std", 1},
                                        {"M", 1},
                                        {"A", 0x42},
                                        {"B", 0x42},
                                        {"K", 0x19}}) {
        package.addresses.emplace(name, Integer::of(value));
      }
    }
    for (const std::string& text : texts) {
      packages[0].sources.emplace_back("test", text);
    }
    for (const fs::path& file :
         with_library ? move_files_in(root_ / "move-stdlib/sources") : std::vector<fs::path>()) {
      const RE2 own(fmt::format(R"(module (0x1|std)::{}\b)", file.stem().string()));
      if (std::ranges::none_of(
              texts, [&](const std::string& text) { return RE2::PartialMatch(text, own); })) {
        packages[1].sources.emplace_back(file);
      }
    }
    auto program = std::make_unique<Program>(std::move(packages),
                                             Dialect{recorded_version, with_tests}, diagnostics);
    check_root(*program, workers_, diagnostics);
    if (with_tests && diagnostics.empty()) {
      find_tests(program->model(), diagnostics);
    }
    return program;
  }

  /// Some suites were recorded with later passes switched off, so what only those find is left out.
  static bool was_checked(const Diagnostic& fault, const std::string& suite, const fs::path& file) {
    const bool is_checking = suite.ends_with("/checking") && !contains(file.native(), "/inlining/");
    const bool stops_early =
        is_checking || contains(suite, "visibility") || contains(suite, "cyclic");
    static const RE2 acquires("must say `acquires|does not acquire");
    static const RE2 flow(
        "while it is .*borrowed|lacks the ability `\\w+`, but|may have no value|is used "
        "later|returned reference");
    return !((stops_early || suite.ends_with("reference-safety")) &&
             RE2::PartialMatch(fault.message, acquires)) &&
           !(stops_early && RE2::PartialMatch(fault.message, flow));
  }

  void check_all(const std::string& suite, Tally& tally) {
    static const RE2 failed(R"((?m)^(error|bug)\b)");
    for (const fs::path& file : files_in(suite)) {
      const std::string text = read_file(file);
      Diagnostics all;
      std::vector texts{text};
      if (std::string other; RE2::PartialMatch(text, R"(// dep: *(\S+))", &other)) {
        texts.push_back(read_file(root_ / "move-compiler-v2" / other));
      }
      const auto program =
          build(texts, !contains(text, "// no-stdlib"), contains(suite, "unit_test"), all);
      Diagnostics counted;
      for (const Diagnostic& fault : all.sorted()) {
        if (was_checked(fault, suite, file)) {
          counted.add(fault.span, fault.message);
        }
      }
      const bool was_rejected = RE2::PartialMatch(recorded(file), failed);
      tally.add(file.lexically_relative(root_), was_rejected != counted.empty() ? ""
                                                : was_rejected ? "accepted"
                                                               : "rejected, " + first_of(counted));
    }
  }

  struct Task {
    std::string command;
    std::string text;
    int line = 0;
  };

  static std::vector<Task> tasks_of(std::string_view text) {
    std::vector<Task> tasks;
    int number = 0;
    for (const std::string_view line : split_lines(text)) {
      ++number;
      if (line.starts_with("//#")) {
        tasks.push_back({std::string(trim(line.substr(3))), std::string(number, '\n'), number});
      } else if (!tasks.empty()) {
        tasks.back().text += fmt::format("{}\n", line);
      }
    }
    return tasks;
  }

  /// What a transcript says of one task, in the words that `perform` uses.
  static std::string expected_of(const std::string& transcript, std::size_t task) {
    std::string said;
    RE2::PartialMatch(
        transcript,
        fmt::format(R"((?s)\ntask {} '[^\n]*\n(.*?)(?:\ntask \d+ '|\n==> |\n!!! |$))", task),
        &said);
    std::string first;
    std::string second;
    if (RE2::PartialMatch(
            said,
            R"(execution failed.*\s+major_status: (\w+),\s+sub_status: (?:Some\((\d+)\)|None))",
            &first, &second)) {
      // The function is missing, since its module was rejected.
      return first == "LINKER_ERROR" ? "rejected" : fmt::format("{} {}", first, second);
    }
    if (RE2::PartialMatch(said, "(?m)^return values: (.*)", &first)) {
      RE2::GlobalReplace(&first, R"([^\w]+)", " ");
      return std::string(trim(first));
    }
    return RE2::PartialMatch(said, R"((?m)^(Error|error|bug))") ? "rejected" : "";
  }

  static std::vector<ConstantValue> arguments_of(std::span<const std::string_view> words) {
    std::vector<ConstantValue> arguments;
    for (const std::string_view flag : {"--signers", "--args"}) {
      const auto start = std::ranges::find(words, flag);
      for (auto at = start; at != words.end() && (at == start || !at->starts_with("--")); ++at) {
        const std::string_view word = at->substr(at->starts_with('@') ? 1 : 0);
        if (at != start) {
          arguments.push_back(
              word.starts_with("b\"")
                  ? ConstantValue::of_bytes(word.substr(2, word.size() - 3))
                  : ConstantValue{
                        word == "true"
                            ? Integer::of(1)
                            : parse_number(word.substr(0, word.find('u'))).value_or(Integer{})});
        }
      }
    }
    return arguments;
  }

  /// The words of a value as the transcripts print it: without the names of structs and fields.
  static void add_words(const Value& value, const Type* type, Machine& machine,
                        std::vector<std::string>& words) {
    if (type->is_reference()) {
      return add_words(value.target(), type->element(), machine, words);
    }
    if (type->is(Type::Kind::Address)) {
      words.push_back(fmt::format("{:0>64}", to_hexadecimal(value.number()).substr(2)));
    } else if (!value.has_items()) {
      words.push_back(format_value(machine, value, type, {}));
    }
    for (std::size_t at = 0; value.has_items() && at < value.size; ++at) {
      add_words(
          value[at],
          type->structure == nullptr
              ? type->is(Type::Kind::Signer) ? &types::address : type->element()
              : machine.program().model().types().substitute(
                    type->structure->variants[value.variant].fields[at].type, type->arguments),
          machine, words);
    }
  }

  static std::string perform(const Task& task, Machine& machine) {
    static const std::map<Status, std::string_view> names{
        {Status::Aborted, "ABORTED"},
        {Status::ArithmeticError, "ARITHMETIC_ERROR"},
        {Status::OutOfGas, "OUT_OF_GAS"},
        {Status::VectorError, "VECTOR_OPERATION_ERROR"},
        {Status::MissingData, "MISSING_DATA"},
        {Status::ResourceAlreadyExists, "RESOURCE_ALREADY_EXISTS"},
        {Status::VariantMismatch, "STRUCT_VARIANT_MISMATCH"},
        {Status::CallStackOverflow, "CALL_STACK_OVERFLOW"}};
    const std::vector<std::string_view> words = split(task.command);
    const auto named =
        std::ranges::find_if(words, [](auto word) { return split(word, ":").size() == 3; });
    const Function* function = nullptr;
    for (const Module& module : machine.program().model().modules()) {
      for (const Function& one : module.functions) {
        const bool is_script =
            module.kind == Module::Kind::Script && one.name.source->text() == task.text;
        const bool is_named = trim(task.text).empty() || !contains(task.text, "script");
        if (is_script || (is_named && named != words.end() &&
                          lower_case(full_name(one)) == lower_case(*named))) {
          function = &one;
        }
      }
    }
    std::vector<ConstantValue> arguments = arguments_of(words);
    if (function == nullptr || function->is_inline ||
        function->parameters.size() != arguments.size()) {
      return "rejected";
    }
    // An argument is given as its bytes, which a struct of one number shares with that number.
    for (std::size_t at = 0; at < arguments.size(); ++at) {
      const Type* type = function->parameters[at].type->dereferenced();
      if (layout_of(type) == "{u64}") {
        arguments[at] = {.items = {arguments[at]}, .is_vector = true};
      } else if (type->is(Type::Kind::Struct)) {
        return "rejected";
      }
    }
    const std::vector type_arguments(function->type_parameters.size(), types::integer(Width::U64));
    const Outcome outcome = machine.run(*function, type_arguments, arguments);
    if (const auto& failure = outcome.failure) {
      const bool has_code = failure->code.has_value();
      return fmt::format(
          "{} {}", names.contains(failure->status) ? names.at(failure->status) : failure->detail,
          has_code ? std::to_string(failure->code.value_or(0)) : "");
    }
    std::vector<std::string> results;
    for (std::size_t at = 0; at < outcome.results.size(); ++at) {
      add_words(outcome.results[at],
                machine.program().model().types().substitute(flattened(function->result)[at],
                                                             type_arguments),
                machine, results);
    }
    return fmt::format("{}", fmt::join(results, " "));
  }

  std::string compare_transcript(const fs::path& file) {
    const std::vector<Task> tasks = tasks_of(read_file(file));
    const std::string transcript = recorded(file);
    std::vector<std::string> published;
    // A failed run leaves no trace, so each starts afresh and repeats those that succeeded.
    std::vector<const Task*> committed;
    for (std::size_t at = 0; at < tasks.size(); ++at) {
      const Task& task = tasks[at];
      const bool runs = task.command.starts_with("run");
      std::vector<std::string> texts = published;
      texts.push_back(task.text);
      Diagnostics diagnostics;
      const auto program = build(texts, true, false, diagnostics);
      std::string actual = diagnostics.empty() ? "" : "rejected";
      if (diagnostics.empty() && runs) {
        Machine machine(*program, {.limits = {.steps = 10'000'000}, .find_native = find_native});
        std::ranges::for_each(committed, [&](const Task* before) { perform(*before, machine); });
        actual = perform(task, machine);
      }
      if (const std::string expected = expected_of(transcript, at); actual != expected) {
        return fmt::format("line {}: expected `{}`, got `{}` {}", task.line, expected, actual,
                           diagnostics.empty() ? "" : first_of(diagnostics));
      }
      const bool has_failed = actual == "rejected" || RE2::PartialMatch(actual, "^[A-Z]");
      if (!has_failed && !task.command.starts_with("print")) {
        published = std::move(texts);
      }
      if (!has_failed && runs) {
        committed.push_back(&task);
      }
    }
    return {};
  }

  fs::path root_;
  std::string_view filter_;
  Workers workers_{0};
};

}  // namespace
}  // namespace assay::move

int main(int count, char** words) {
  if (count < 2) {
    fmt::print(stderr, "usage: move_suites CHECKOUT [PART_OF_A_PATH]\n");
    return 2;
  }
  return assay::move::Suites(words[1], count > 2 ? words[2] : "").run() ? 0 : 1;
}
