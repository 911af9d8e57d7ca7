// Maranget's usefulness ("Warnings for pattern matching", 2007): a row of patterns is useful if
// some value matches it and no row before it.
#include <algorithm>
#include <ranges>

#include "lang/move/check/check.h"

namespace assay::move {
namespace {

/// The next column is last. Null matches anything.
using Row = std::vector<const Pattern*>;

/// The problem is NP-hard.
constexpr std::size_t most_work = 1'000'000;
constexpr int deepest_recursion = 2000;

bool has_parts(const Pattern* pattern) {
  return pattern != nullptr && (pattern->is_struct() || pattern->kind == Pattern::Kind::Tuple);
}

std::size_t arity(const Pattern& example, std::uint32_t variant) {
  return example.is_struct() ? example.structure->variants[variant].fields.size()
                             : example.items.size();
}

/// The row's other columns, after those of its next one's parts; nothing if that is another
/// variant.
std::optional<Row> specialise(Row row, const Pattern& example, std::uint32_t variant) {
  const Pattern* next = row.back();
  row.pop_back();
  if (!has_parts(next)) {
    row.resize(row.size() + arity(example, variant));
    return row;
  }
  row.insert(row.end(), next->items.rbegin(), next->items.rend());
  return next->index == variant ? std::optional(std::move(row)) : std::nullopt;
}

/// Whether a faulty declaration, which has its own error, leaves the type of some part unknown.
bool is_untyped(const Pattern* pattern) {
  return (pattern->type != nullptr && pattern->type->dereferenced()->is(Type::Kind::Error)) ||
         std::ranges::any_of(pattern->items, is_untyped);
}

class Usefulness {
 public:
  /// If useful, the variants of a value that shows it, innermost first.
  std::optional<std::vector<Span>> of(const Row& row, const std::vector<Row>& before) {
    const Nesting nesting(depth_);
    work_ += before.size() + 1;
    if (work_ > most_work || depth_ > deepest_recursion) {
      throw Abandoned();
    }
    if (before.empty() || row.empty()) {
      return before.empty() ? std::optional(std::vector<Span>()) : std::nullopt;
    }
    const auto other =
        std::ranges::find_if(before, [](auto& one) { return has_parts(one.back()); });
    static constexpr Pattern nothing{.kind = Pattern::Kind::Tuple};
    const Pattern& example = has_parts(row.back())   ? *row.back()
                             : other != before.end() ? *other->back()
                                                     : nothing;
    const std::size_t variants = example.is_struct() ? example.structure->variants.size() : 1;
    for (std::uint32_t variant = 0; variant < variants; ++variant) {
      auto witness = of_variant(row, before, example, variant);
      if (witness) {
        if (variants > 1) {
          witness->push_back(example.structure->variants[variant].name);
        }
        return witness;
      }
    }
    return std::nullopt;
  }

 private:
  std::optional<std::vector<Span>> of_variant(const Row& row, const std::vector<Row>& before,
                                              const Pattern& example, std::uint32_t variant) {
    const std::optional<Row> own = specialise(row, example, variant);
    if (!own) {
      return std::nullopt;
    }
    std::vector<Row> others;
    for (const Row& other : before) {
      if (auto kept = specialise(other, example, variant)) {
        others.push_back(*std::move(kept));
      }
    }
    return of(*own, others);
  }

  std::size_t work_ = 0;
  int depth_ = 0;
};

}  // namespace

void check_coverage(const Expr& match, Diagnostics& diagnostics) {
  if (std::ranges::any_of(match.operands.subspan(1), is_untyped, &Expr::pattern)) {
    return;
  }
  Usefulness usefulness;
  std::vector<Row> rows;
  try {
    for (const Expr* arm : match.operands.subspan(1)) {
      if (arm->operands.size() > 1) {
        continue;
      }
      if (!usefulness.of({arm->pattern}, rows)) {
        diagnostics.error(arm->pattern->span, "earlier arms match all that this one would");
      }
      rows.push_back({arm->pattern});
    }
    if (const auto missed = usefulness.of({nullptr}, rows)) {
      diagnostics.error(match[0].span, "the arms do not cover every value of this").next_step =
          missed->empty() ? "add an arm with no `if`"
                          : fmt::format("add an arm for `{}`",
                                        fmt::join(missed->rbegin(), missed->rend(), "` with `"));
    }
  } catch (const Abandoned&) {
    diagnostics.error(match[0].span, "this `match` is past the limit of what can be checked");
  }
}

}  // namespace assay::move
