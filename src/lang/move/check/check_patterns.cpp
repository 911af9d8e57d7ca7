// Patterns, and the variables that they declare.
#include <algorithm>

#include "base/text.h"
#include "lang/move/check/checker.h"

namespace assay::move {

using Kind = Pattern::Kind;

std::uint32_t Checker::declare(Span name, const Type* type) {
  const auto local = static_cast<std::uint32_t>(body_.locals.size());
  body_.locals.push_back({name, type});
  if (!scope_.in_spec && name.text()[0] >= 'A' && name.text()[0] <= 'Z') {
    error(name, "a variable's name begins with a small letter or `_`");
  }
  if (name.text() != "_") {
    reveal(local);
  }
  return local;
}

void Checker::reveal(std::uint32_t local) {
  const std::string_view name = body_.locals[local].name.text();
  visible_.emplace_back(local, find_local(name));
  by_name_[name] = local;
}

std::optional<std::uint32_t> Checker::find_local(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? std::nullopt : std::optional(found->second);
}

void Checker::leave_locals(std::size_t mark) {
  for (; visible_.size() > mark; visible_.pop_back()) {
    const auto& [local, hidden] = visible_.back();
    if (hidden) {
      by_name_[body_.locals[local].name.text()] = *hidden;
    } else {
      by_name_.erase(body_.locals[local].name.text());
    }
  }
}

void Checker::match_pattern(Pattern& pattern, const Type* type, bool declares) {
  names_in_pattern_.clear();
  match_part(pattern, type, declares);
}

void Checker::match_part(Pattern& pattern, const Type* type, bool declares) {
  pattern.type = type;
  patterns_.push_back(&pattern);
  if (pattern.kind == Kind::Variable) {
    match_variable(pattern, type, declares);
  } else if (pattern.is_struct()) {
    match_struct(pattern, type, declares);
  } else if (pattern.kind == Kind::Rest) {
    error(pattern.span, "`..` can stand only once, among the fields of a struct");
  } else if (pattern.kind == Kind::Tuple) {
    std::vector<const Type*> items(pattern.items.size());
    std::ranges::generate(items, [&] { return fresh(); });
    if (!inference_.unify(type, types_.tuple(items))) {
      std::ranges::fill(items, error(pattern.span, "this takes {}, but is given {}",
                                     count_of(items.size(), "value"), show(type)));
    }
    for (std::size_t at = 0; at < items.size(); ++at) {
      match_part(*pattern.items[at], head(type)->is(Type::Kind::Error) ? type : items[at],
                 declares);
    }
  }
}

void Checker::match_variable(Pattern& pattern, const Type* type, bool declares) {
  const std::string_view name = pattern.span.text();
  if (std::ranges::count(names_in_pattern_, name) > 0) {
    error(pattern.span, "`{}` is bound twice here", name);
  }
  names_in_pattern_.push_back(name);
  if (declares) {
    pattern.index = declare(pattern.span, type);
  } else if (const auto local = find_local(name)) {
    pattern.index = *local;
    expect(pattern.span, type, body_.locals[*local].type);
  } else {
    pattern.type = nullptr;
    error(pattern.span, "there is no variable `{}`", name);
  }
}

/// Gives each item its offset, and puts a wildcard for each field that `..` stands for.
bool Checker::place_fields(Pattern& pattern, const Variant& variant) {
  const std::size_t errors = body_.diagnostics.size();
  const auto rest = std::ranges::find(pattern.items, Kind::Rest, &Pattern::kind);
  const bool has_rest = rest != pattern.items.end();
  const std::size_t named = pattern.items.size() - (has_rest ? 1 : 0);
  const std::size_t count = variant.fields.size();
  if (pattern.kind == Kind::Positional && (named > count || (named < count && !has_rest))) {
    error(pattern.span, "`{}` has {}", variant.name, count_of(count, "field"));
    return false;
  }
  if (pattern.kind == Kind::Named && has_rest && rest + 1 != pattern.items.end()) {
    error((*rest)->span, "`..` comes after the named fields");
  }
  std::vector<bool> seen(count);
  std::vector<Pattern*> items;
  for (auto at = pattern.items.begin(); at != pattern.items.end(); ++at) {
    if (at == rest) {
      continue;
    }
    if (pattern.kind == Kind::Positional) {
      (*at)->offset = static_cast<std::uint32_t>(items.size() + (at > rest ? count - named : 0));
      seen[(*at)->offset] = true;
    } else if ((*at)->kind != Kind::Rest) {
      (*at)->offset = claim_field(variant, (*at)->field, seen).value_or(0);
    }
    items.push_back(*at);
  }
  for (std::uint32_t offset = 0; has_rest && offset < count; ++offset) {
    if (!seen[offset]) {
      seen[offset] = true;
      items.push_back(body_.arena.add(Pattern{.span = (*rest)->span, .offset = offset}));
    }
  }
  report_missing_fields(variant, seen, pattern.span);
  std::ranges::sort(items, {}, &Pattern::offset);
  pattern.items = body_.arena.copy(items);
  return body_.diagnostics.size() == errors;
}

void Checker::match_struct(Pattern& pattern, const Type* type, bool declares) {
  if (inference_.is_open(type)) {
    resume_waiting();
  }
  type = head(type);
  const auto made = constructor(*pattern.path, type->dereferenced());
  const bool is_sound = made && has_form(*made, pattern.kind, pattern.span) &&
                        place_fields(pattern, made->structure->variants[made->variant]);
  if (is_sound) {
    pattern.structure = made->structure;
    pattern.index = made->variant;
    expect(pattern.span, type->dereferenced(), made->type);
  }
  for (Pattern* item : pattern.items) {
    const Type* field = is_sound ? field_type(*made, item->offset) : &types::error;
    if (is_sound || item->kind != Kind::Rest) {
      match_part(
          *item,
          is_sound && type->is_reference() ? types_.reference(field, type->is_mutable()) : field,
          declares);
    }
  }
}

}  // namespace assay::move
