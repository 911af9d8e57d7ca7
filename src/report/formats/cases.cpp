#include "report/formats/cases.h"

#include <fmt/ranges.h>

#include <ranges>

#include "base/text.h"

namespace assay::report {
namespace {

std::optional<Level> error_unless(bool is_good) {
  return is_good ? std::nullopt : std::optional(Level::Error);
}

void add_proofs(const Document& file, std::vector<Case>& cases) {
  const std::string path = text_in(file, "path");
  const Document& claims = list_in(file, "claims");
  for (const Document& claim : claims) {
    const std::string verdict = text_in(claim, "verdict");
    std::vector<std::string> parts{"trust " + text_in(claim, "trust")};
    if (claim.contains("reason")) {
      parts.push_back(text_in(claim, "reason"));
    }
    if (const Document& axioms = list_in(claim, "axioms"); !axioms.empty()) {
      parts.push_back(
          fmt::format("uses {}", fmt::join(axioms | std::views::transform(text_of), ", ")));
    }
    cases.push_back({path, text_in(claim, "name"), verdict, fmt::to_string(fmt::join(parts, "; ")),
                     &claim, error_unless(verdict == "proved")});
  }
  const std::string verdict = text_in(file, "verdict");
  if (text_in(file, "counted") != "false" && count_where(claims, "verdict", verdict) == 0) {
    cases.push_back({path, path, verdict, "", &file, error_unless(verdict == "proved")});
  }
}

Case mutant_case(const Document& mutant) {
  const std::string status = text_in(mutant, "status");
  const auto brief = [&](const char* name) {
    return shorten(fmt::to_string(fmt::join(split(text_in(mutant, name)), " ")), 60);
  };
  const bool is_moot =
      status == "invalid" || status == "equivalent" || text_in(mutant, "accepted") == "true";
  const std::string killer = text_in(mutant, "killed_by");
  return {
      text_in(mutant, "function"),
      fmt::format("{}:{} `{}` becomes `{}`", text_in(mutant, "line"), text_in(mutant, "column"),
                  brief("original"), brief("replacement")),
      status,
      killer.empty() ? text_in(mutant, "reason") + text_in(mutant, "difference") : "by " + killer,
      &mutant,
      status == "killed" ? std::nullopt : std::optional(is_moot ? Level::Note : Level::Warning)};
}

}  // namespace

std::vector<Case> cases_of(const Document& job) {
  const std::string name = text_in(job, "job");
  std::vector<Case> cases;
  for (const Document& file : list_in(job, "results")) {
    add_proofs(file, cases);
  }
  for (const Document& test : list_in(job, "tests")) {
    const std::string result = text_in(test, "result");
    cases.push_back({name == "port" ? name : text_in(test, "package"),
                     name == "port" ? text_in(test, "number") + ' ' + text_in(test, "title")
                                    : text_in(test, "name"),
                     result, text_in(test, "reason"), &test, error_unless(result == "pass")});
  }
  for (const Document& candidate : list_in(job, "candidates")) {
    const std::string verdict = text_in(candidate, "verdict");
    cases.push_back(
        {name, text_in(candidate, "name"), verdict,
         std::string(trim(text_in(candidate, "formula") + '\n' + text_in(candidate, "reason"))),
         &candidate, error_unless(verdict == "holds")});
  }
  if (name == "mutate") {
    std::ranges::transform(list_in(job, "mutants"), std::back_inserter(cases), mutant_case);
  }
  return cases;
}

}  // namespace assay::report
