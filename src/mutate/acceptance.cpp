#include "mutate/acceptance.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace assay::mutate {
namespace {

constexpr std::string_view keyword = "assay-accept ";
/// A comment need only give the start of a longer replacement, and then "...".
constexpr std::size_t longest_quoted = 40;

struct Acceptance {
  int line = 0;
  std::string_view operator_name;
  std::optional<std::string_view> replacement;
};

std::string in_one_line(std::string_view text) {
  return fmt::format("{}", fmt::join(split(text), " "));
}

std::optional<Acceptance> acceptance_in(const Source& source, int line) {
  const std::string_view text = source.line(line);
  const std::size_t start = text.find(keyword, text.find("//"));
  const std::string_view rest =
      start == std::string_view::npos ? "" : trim(text.substr(start + keyword.size()));
  if (rest.empty()) {
    return std::nullopt;
  }
  Acceptance found{line, rest.substr(0, rest.find_first_of(" \t:,`"))};
  if (const std::string_view quoted = trim(rest.substr(found.operator_name.size()));
      quoted.starts_with('`')) {
    found.replacement = quoted.substr(1, quoted.find('`', 1) - 1);
  }
  return found;
}

bool matches(const Acceptance& acceptance, const Mutant& mutant) {
  const std::string own = in_one_line(mutant.replacement);
  const std::string quoted = in_one_line(acceptance.replacement.value_or(own));
  return acceptance.operator_name == mutant.operator_name &&
         (quoted.ends_with("...") ? own.starts_with(quoted.substr(0, quoted.size() - 3))
                                  : own == quoted);
}

void apply(const Acceptance& acceptance, std::span<Mutant* const> on_line,
           std::vector<report::Finding>& findings) {
  const Mutant* killed = nullptr;
  for (Mutant* mutant : on_line) {
    if (!matches(acceptance, *mutant) || mutant->is_accepted) {
      continue;
    }
    if (mutant->is(Status::Survived)) {
      mutant->is_accepted = true;
      return;
    }
    killed = mutant->is(Status::Killed) ? mutant : killed;
  }
  if (killed != nullptr) {
    findings.push_back({.rule = "stale-acceptance",
                        .level = report::Level::Warning,
                        .message = "the mutant that this comment accepts is now killed",
                        .place = {killed->span.source->file(), acceptance.line},
                        .next_step = "remove the comment"});
  }
}

}  // namespace

std::string acceptance_of(const Mutant& mutant) {
  const std::string text = in_one_line(mutant.replacement);
  return fmt::format("// {}{} `{}{}`", keyword, mutant.operator_name,
                     text.substr(0, longest_quoted), text.size() > longest_quoted ? "..." : "");
}

void apply_acceptances(std::span<Mutant> mutants, std::vector<report::Finding>& findings) {
  std::map<std::pair<std::string_view, int>, std::vector<Mutant*>> by_line;
  for (Mutant& mutant : mutants) {
    by_line[{mutant.span.source->file(), mutant.span.place().line}].push_back(&mutant);
  }
  for (const auto& [where, on_line] : by_line) {
    const Source& source = *on_line.front()->span.source;
    for (int line = where.second; line == where.second || trim(source.line(line)).starts_with("//");
         --line) {
      if (const auto acceptance = acceptance_in(source, line)) {
        apply(*acceptance, on_line, findings);
      }
    }
  }
}

}  // namespace assay::mutate
