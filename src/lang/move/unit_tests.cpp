#include "lang/move/unit_tests.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "lang/move/model/scope.h"
#include "lang/move/natives/natives.h"

namespace assay::move {
namespace {

using Kind = Type::Kind;

/// In `std::error`'s scheme, the category is above this many bits of reason.
constexpr unsigned reason_bits = 16;

constexpr std::array<std::pair<std::string_view, Status>, 5> failure_kinds{{
    {"abort_code", Status::Aborted},
    {"arithmetic_error", Status::ArithmeticError},
    {"vector_error", Status::VectorError},
    {"out_of_gas", Status::OutOfGas},
    {"major_status", Status::Unsupported},
}};

class TestReader {
 public:
  TestReader(const Model& model, const Function& function, Diagnostics& diagnostics)
      : function_(function),
        scope_(model, *function.module, diagnostics),
        diagnostics_(diagnostics) {}

  UnitTest read(const Attribute& test) {
    UnitTest result{&function_};
    if (function_.has("test_only") || test.value != nullptr) {
      diagnostics_.error(test.span,
                         "`#[test]` takes no value, and does not go with `#[test_only]`");
    }
    if (function_.is_inline || function_.is_native || !function_.type_parameters.empty()) {
      diagnostics_.error(function_.name, "a test cannot be inline, native or generic");
    }
    const std::span<const Attribute> given = test.arguments.value_or(std::span<Attribute>());
    for (const Attribute& one : given) {
      if (one.value == nullptr) {
        diagnostics_.error(one.span, "expected `{} = @ADDRESS`", one.name);
      }
    }
    for (const Field& parameter : function_.parameters) {
      result.arguments.push_back(argument(parameter, find_attribute(given, parameter.name)));
    }
    if (const Attribute* expected = find_attribute(function_.attributes, "expected_failure")) {
      result.expected = failure(*expected);
    }
    return result;
  }

 private:
  ConstantValue argument(const Field& parameter, const Attribute* given) {
    if (given == nullptr || given->value == nullptr) {
      diagnostics_.error(parameter.span, "this parameter has no value").next_step =
          fmt::format("write `#[test({} = @0x1)]`", parameter.name);
      return {};
    }
    const Expr& value = *given->value;
    const Type* type = parameter.type;
    if (value.kind == Expr::Kind::Address &&
        (type->dereferenced()->is(Kind::Signer) || type->is(Kind::Address))) {
      return {resolve_address(value.name, *function_.module->package, diagnostics_)
                  .value_or(Integer{})};
    }
    if ((value.kind == Expr::Kind::Boolean && type->is(Kind::Bool)) ||
        (value.kind == Expr::Kind::Number && type->is(Kind::Integer) &&
         fits(*value.number, type->width))) {
      return {*value.number};
    }
    diagnostics_.error(value.span, "this is no value for a parameter of type `{}`", describe(type));
    return {};
  }

  /// A literal or a constant. The module of a constant is put in `home`.
  std::optional<std::uint64_t> number(const Attribute& attribute, const Module*& home) {
    const Expr* value = attribute.value;
    if (value != nullptr && value->kind == Expr::Kind::Number && value->number->is_word()) {
      return value->number->limbs[0];
    }
    if (value != nullptr && value->kind == Expr::Kind::Name) {
      const Scope::Found found = scope_.find(*value->path);
      const Constant* constant = found.member.constant;
      if (constant == nullptr) {
        scope_.report_missing(*value->path, found, "constant");
        return std::nullopt;
      }
      if (constant->type == types::integer(Width::U64) && constant->value) {
        home = constant->module;
        return constant->value->number.limbs[0];
      }
    }
    diagnostics_.error(attribute.span, "`{}` takes a `u64`: a number or a constant",
                       attribute.name);
    return std::nullopt;
  }

  void read_kind(const Attribute& given, Status status, ExpectedFailure& result) {
    const Module* unused = nullptr;
    result.status = status;
    if (status == Status::Aborted) {
      result.code = number(given, result.location);
    } else if (status == Status::Unsupported) {
      constexpr std::uint64_t least_status = 1000;
      constexpr std::uint64_t most_status = 4999;
      const std::uint64_t major = number(given, unused).value_or(least_status);
      if (major < least_status || major > most_status) {
        diagnostics_.error(given.span, "no failure of a test has the status {}", major);
      }
      result.status = static_cast<Status>(major);
    } else if (given.value != nullptr || given.arguments) {
      diagnostics_.error(given.span, "`{}` takes no value", given.name);
    }
  }

  ExpectedFailure failure(const Attribute& attribute) {
    ExpectedFailure result{.span = attribute.span};
    const std::span<const Attribute> given = attribute.arguments.value_or(std::span<Attribute>());
    int kinds = 0;
    for (const auto& [name, status] : failure_kinds) {
      if (const Attribute* kind = find_attribute(given, name)) {
        read_kind(*kind, status, result);
        ++kinds;
      }
    }
    if (attribute.value != nullptr || kinds != (given.empty() ? 0 : 1)) {
      diagnostics_.error(attribute.span,
                         "expected one of `abort_code`, `arithmetic_error`, `vector_error`, "
                         "`out_of_gas` and `major_status`, in parentheses");
      return result;
    }
    const bool is_abort = find_attribute(given, "abort_code") != nullptr;
    if (const Attribute* minor = find_attribute(given, "minor_status");
        minor != nullptr && !is_abort) {
      const Module* unused = nullptr;
      result.code = number(*minor, unused);
    }
    const Attribute* location = find_attribute(given, "location");
    if (location != nullptr && location->value != nullptr && location->value->path != nullptr) {
      result.location = scope_.module(*location->value->path);
    } else if (location != nullptr || (kinds > 0 && !is_abort)) {
      diagnostics_.error(attribute.span, "this needs `location = MODULE`, such as `Self`");
    }
    return result;
  }

  const Function& function_;
  Scope scope_;
  Diagnostics& diagnostics_;
};

/// The constant that an abort code stands for: best one that the aborting line names.
const Constant* constant_for(std::uint64_t code, const Module& module, std::string_view source) {
  const auto rank = [&](const Constant& constant) {
    if (constant.type != types::integer(Width::U64) || !constant.value) {
      return 0;
    }
    const std::uint64_t value = constant.value->number.limbs[0];
    const bool is_reason = code >> reason_bits <= 0xD && value == code % (1U << reason_bits);
    const std::string_view name = constant.name.text();
    const int likelihood = contains(source, name) ? 4 : name.starts_with('E') ? 2 : 0;
    return likelihood == 0 || (value != code && !is_reason) ? 0
                                                            : likelihood + (value == code ? 1 : 0);
  };
  const auto best = std::ranges::max_element(module.constants, {}, rank);
  // An abort with a literal code means no constant, whichever has that value.
  const bool is_literal =
      contains(source, fmt::format(" {})", code)) || source.ends_with(fmt::format(" {}", code));
  return best == module.constants.end() || rank(*best) == 0 || is_literal ? nullptr : &*best;
}

std::string code_in_words(std::uint64_t code, const Module* module, std::string_view source) {
  const Constant* constant = module == nullptr ? nullptr : constant_for(code, *module, source);
  return fmt::format("{}code {}{}", constant == nullptr ? "" : fmt::format("{}, ", constant->name),
                     code, code >> reason_bits == 0 ? "" : fmt::format(" ({:#x})", code));
}

std::string in_words(const Failure& failure) {
  if (failure.status != Status::Aborted) {
    return failure.status <= Status::OutOfTime
               ? failure.detail
               : fmt::format(
                     "{} (status {}{}, in {})", failure.detail, static_cast<int>(failure.status),
                     failure.code ? fmt::format(", minor status {}", *failure.code) : "",
                     failure.location == nullptr ? "the test" : failure.location->full_name());
  }
  const Failure::Call& innermost = failure.trace.at(0);
  return fmt::format(
      "it aborted in {} with {}", failure.location->full_name(),
      code_in_words(failure.code.value_or(0), innermost.function->module, innermost.span.text()));
}

}  // namespace

bool is_for_tests(const Function& function) {
  return function.has("test") || function.has("test_only") ||
         find_attribute(function.module->attributes, "test_only") != nullptr;
}

std::vector<UnitTest> find_tests(const Model& model, Diagnostics& diagnostics) {
  std::vector<UnitTest> tests;
  for (const Module& module : model.modules() | std::views::filter(&Module::is_in_root)) {
    for (const Function& function : module.functions) {
      if (const Attribute* test = find_attribute(function.attributes, "test")) {
        tests.push_back(TestReader(model, function, diagnostics).read(*test));
      } else if (function.has("expected_failure")) {
        diagnostics.error(function.name, "only a `#[test]` can have `#[expected_failure]`");
      }
    }
  }
  return tests;
}

Outcome run_test(Machine& machine, const UnitTest& test) {
  machine.reset();
  set_up_world(machine);
  return machine.run(*test.function, {}, test.arguments);
}

TestVerdict judge(const UnitTest& test, const Outcome& outcome) {
  if (outcome.failure && outcome.failure->status <= Status::OutOfTime) {
    return TestVerdict::NotRun;
  }
  if (!outcome.failure || !test.expected) {
    return outcome.failure || test.expected ? TestVerdict::Fail : TestVerdict::Pass;
  }
  const Failure& actual = *outcome.failure;
  const ExpectedFailure& expected = *test.expected;
  // A limit of assay's own is no evidence that the code refuses anything.
  const bool is_limit =
      actual.status == Status::OutOfGas || actual.status == Status::MemoryLimitExceeded;
  const Status status =
      is_limit && expected.status == Status::OutOfGas ? Status::OutOfGas : actual.status;
  const bool matches = (expected.status ? expected.status == status : !is_limit) &&
                       (!expected.status || expected.code == actual.code) &&
                       (expected.location == nullptr || expected.location == actual.location);
  return matches ? TestVerdict::Pass : TestVerdict::Fail;
}

std::string explain(const UnitTest& test, const Outcome& outcome) {
  std::string happened = outcome.failure ? in_words(*outcome.failure) : "it did not fail";
  if (!test.expected || judge(test, outcome) == TestVerdict::NotRun) {
    return happened;
  }
  return fmt::format("{}, but it has #[{}]", happened,
                     fmt::join(split(test.expected->span.text()), " "));
}

}  // namespace assay::move
