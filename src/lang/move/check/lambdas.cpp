#include <algorithm>

#include "lang/move/check/check.h"

namespace assay::move {
namespace {

void add_capture(std::uint32_t local, const Expr& lambda, std::vector<std::uint32_t>& found) {
  if (local < lambda.index && std::ranges::count(found, local) == 0) {
    found.push_back(local);
  }
}

void collect(const Pattern& pattern, const Expr& lambda, std::vector<std::uint32_t>& found) {
  if (pattern.kind == Pattern::Kind::Variable && pattern.type != nullptr) {
    add_capture(pattern.index, lambda, found);
  }
  for (const Pattern* item : pattern.items) {
    collect(*item, lambda, found);
  }
}

void collect(const Expr& expr, const Expr& lambda, std::vector<std::uint32_t>& found) {
  if (expr.is_local()) {
    add_capture(expr.index, lambda, found);
  } else if (expr.kind == Expr::Kind::Bind) {
    collect(*expr.pattern, lambda, found);
  }
  for (const Expr* operand : expr.operands) {
    if (operand != nullptr) {
      collect(*operand, lambda, found);
    }
  }
}

bool is_fixed(const Expr& argument, const Expr& lambda) {
  return argument.kind <= Expr::Kind::Bytes || argument.meaning == Expr::Meaning::Constant ||
         (argument.is_local() && argument.index < lambda.index);
}

}  // namespace

std::vector<std::uint32_t> captures_of(const Expr& lambda) {
  std::vector<std::uint32_t> found;
  collect(lambda[0], lambda, found);
  return found;
}

std::optional<std::uint64_t> fixed_arguments(const Expr& lambda) {
  const Expr& call = lambda[0];
  if (call.kind != Expr::Kind::Call || call.function == nullptr || call.function->is_inline ||
      call.operands.size() > 64) {
    return std::nullopt;
  }
  std::span<Pattern*> parameters = lambda.pattern->items;
  std::uint64_t mask = 0;
  for (std::size_t at = 0; at < call.operands.size(); ++at) {
    if (is_fixed(call[at], lambda)) {
      mask |= std::uint64_t{1} << at;
    } else if (!parameters.empty() && parameters[0]->kind == Pattern::Kind::Variable &&
               call[at].is_local() && call[at].index == parameters[0]->index) {
      parameters = parameters.subspan(1);
    } else {
      return std::nullopt;
    }
  }
  return parameters.empty() ? std::optional(mask) : std::nullopt;
}

bool is_persistent(const Function& function) {
  return function.visibility == Visibility::Public || function.has("persistent");
}

}  // namespace assay::move
