#include "lang/p/program.h"

#include "lang/p/compile/context.h"

namespace assay::p {
namespace {

bool is_foreign(const FunctionSyntax& function) { return !function.body[2]; }

/// Drops the foreign declarations for which `supplied` has definitions, and adds those.
void merge(Syntax supplied, Syntax& syntax, Diagnostics& diagnostics) {
  const auto drop_functions = [&](std::vector<FunctionSyntax>& functions) {
    std::erase_if(functions, [&](const FunctionSyntax& one) {
      return is_foreign(one) &&
             std::ranges::any_of(supplied.functions, [&](const FunctionSyntax& other) {
               return other.name.text() == one.name.text();
             });
    });
  };
  drop_functions(syntax.functions);
  for (MachineSyntax& machine : syntax.machines) {
    drop_functions(machine.functions);
  }
  std::erase_if(syntax.types, [&](const Node& one) {
    return !one[0] && std::ranges::any_of(supplied.types, [&](const Node& other) {
      return other.name.text() == one.name.text();
    });
  });
  std::ranges::move(supplied.functions, std::back_inserter(syntax.functions));
  std::ranges::move(supplied.types, std::back_inserter(syntax.types));
  std::ranges::move(supplied.enums, std::back_inserter(syntax.enums));
  const auto refuse = [&](const auto& list) {
    if (!list.empty()) {
      diagnostics.error(list[0].name, "a file of foreign code may define only types and functions");
    }
  };
  for (const auto* list : {&supplied.events, &supplied.event_sets, &supplied.interfaces,
                           &supplied.parameters, &supplied.modules}) {
    refuse(*list);
  }
  refuse(supplied.machines);
  refuse(supplied.tests);
}

}  // namespace

std::unique_ptr<Program> compile(std::deque<Source> sources, std::size_t supplied,
                                 Diagnostics& diagnostics, bool has_marks) {
  auto program = std::make_unique<Program>();
  program->sources = std::move(sources);
  program->has_marks = has_marks;
  Syntax& syntax = program->syntax;
  Syntax foreign;
  for (std::size_t at = 0; at < program->sources.size(); ++at) {
    parse(program->sources[at], at + supplied < program->sources.size() ? syntax : foreign,
          diagnostics);
  }
  merge(std::move(foreign), syntax, diagnostics);
  Context context(*program, syntax, diagnostics);
  try {
    if (diagnostics.empty()) {
      declare(context);
      for (FunctionScope& scope : context.function_scopes) {
        compile_body(context, scope);
      }
      check_effects(context);
    }
    if (diagnostics.empty()) {
      build_tests(context);
    }
  } catch (const Abandoned&) {
    return program;
  }
  return program;
}

}  // namespace assay::p
