#include "lang/move/mutation/patch.h"

#include <algorithm>

namespace assay::move {
namespace {

std::string edited(Span body, Span replaced, std::string_view replacement) {
  return std::string(body.text())
      .replace(replaced.begin - body.begin, replaced.end - replaced.begin, replacement);
}

void add_types_outside(const Expr& expr, std::size_t begin, std::size_t end,
                       std::vector<const Type*>& types) {
  if (expr.span.end <= begin || expr.span.begin >= end) {
    types.push_back(expr.type);
    types.insert(types.end(), expr.type_arguments.begin(), expr.type_arguments.end());
  }
  for (const Expr* operand : expr.operands) {
    add_types_outside(*operand, begin, end, types);
  }
}

bool same_resources(const Acquired& left, const Acquired& right) {
  return std::ranges::is_permutation(left | std::views::keys, right | std::views::keys);
}

}  // namespace

Patch::Patch(const CallGraph& graph, const Function& function, Span replaced,
             std::string_view replacement)
    : program_(graph.program()),
      function_(function),
      text_({}, edited(function.body, replaced, replacement)),
      body_(check_body(program_.model(), function,
                       {&text_, 0, static_cast<std::uint32_t>(text_.text().size())})),
      diagnostics_(body_->diagnostics) {
  const BodyOf bodies = [&](const Function& one) -> const Body& { return body_of(one); };
  for (const Function* host : graph.hosts_of(function)) {
    if (!diagnostics_.empty()) {
      return;
    }
    Part& part = parts_.emplace_back(Part{host});
    Compiled compiled = program_.recompile(*host, bodies, part.uses);
    part.code = std::move(compiled.code);
    diagnostics_.add(compiled.diagnostics);
  }
  for (const Part& part : parts_) {
    if (diagnostics_.empty()) {
      check_acquires_in(part);
    }
  }
}

/// A function that no longer acquires a resource makes its own `acquires` wrong, and its callers'.
void Patch::check_acquires_in(const Part& changed) {
  const UsesOf uses_of = [&](const Function& one) -> const Uses& {
    const auto found = std::ranges::find(parts_, &one, &Part::function);
    return found == parts_.end() ? program_.uses(one) : found->uses;
  };
  const Acquired& before = program_.acquired_by(*changed.function);
  if (same_resources(before, find_acquired(*changed.function, uses_of))) {
    return;
  }
  for (const Function& other : changed.function->module->functions) {
    if (!other.is_native && !other.is_inline && diagnostics_.empty()) {
      check_acquires(program_.model(), other, find_acquired(other, uses_of), diagnostics_);
    }
  }
}

std::string Patch::fault() const {
  return diagnostics_.empty() ? "" : diagnostics_.sorted().front().message;
}

bool Patch::retypes_beyond(Span around) const {
  const Span body = function_.body;
  std::vector<const Type*> before;
  std::vector<const Type*> after;
  add_types_outside(*program_.body(function_).root, around.begin, around.end, before);
  add_types_outside(*body_->root, around.begin - body.begin,
                    text_.text().size() - (body.end - around.end), after);
  return before != after;
}

Patch::Installed::Installed(const Patch& patch, Machine& machine)
    : patch_(patch), machine_(machine) {
  machine.reset();
  for (const Part& part : patch.parts_) {
    machine.replace(*part.function, part.code.get());
  }
}

Patch::Installed::~Installed() {
  machine_.reset();
  for (const Part& part : patch_.parts_) {
    machine_.replace(*part.function, nullptr);
  }
}

}  // namespace assay::move
