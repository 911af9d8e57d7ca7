#include "mine/ensemble.h"

#include <algorithm>

#include "base/interrupt.h"
#include "mine/tokens.h"

namespace assay::mine {
namespace {

constexpr std::string_view prefix = "spec ";

/// Gives the types and elements that it declares names that no other candidate's have.
void make_types_its_own(Candidate& candidate) {
  std::set<std::string, std::less<>> names;
  for (const std::string& declaration : candidate.declarations) {
    const Tokens code(declaration);
    for (std::size_t at = 1; at < (code[0] == "enum" ? code.size() : 2); ++at) {
      if (code.is_name(at)) {
        names.emplace(code[at]);
      }
    }
  }
  const auto rewrite = [&](std::string& text) {
    Tokens code(text);
    for (std::size_t at = 0; at < code.size(); ++at) {
      if (names.contains(code[at])) {
        code.insert_after(at, '_' + candidate.spec);
      }
    }
    text = code.edited();
  };
  std::ranges::for_each(candidate.declarations, rewrite);
  rewrite(candidate.code);
}

}  // namespace

Candidates those_of(std::vector<Candidate>& all,
                    const std::function<bool(const Candidate&)>& is_wanted) {
  Candidates wanted;
  for (Candidate& candidate : all) {
    if (is_wanted(candidate)) {
      wanted.push_back(&candidate);
    }
  }
  return wanted;
}

std::vector<Source> sources_of(std::span<Candidate* const> candidates) {
  std::vector<Source> sources;
  std::set<std::string_view> declared;
  for (const Candidate* candidate : candidates) {
    std::string text = candidate->code + '\n';
    for (const std::string& declaration : candidate->declarations) {
      text += declared.insert(declaration).second ? declaration + '\n' : "";
    }
    sources.emplace_back(fmt::format("{}{}", prefix, candidate->spec), std::move(text));
  }
  return sources;
}

Ensemble::Ensemble(const p::Model& model, Candidates members)
    : members_(std::move(members)),
      program_(model.compile({.added = sources_of(members_), .has_marks = true}, diagnostics_)) {
  std::map<std::string_view, const p::MachineType*> by_name;
  for (const p::MachineType& machine : program_->machines) {
    by_name[machine.name.text()] = &machine;
  }
  std::ranges::transform(members_, std::back_inserter(monitors_),
                         [&](const Candidate* one) { return by_name[one->spec]; });
}

std::optional<Outcome> Ensemble::fault() const {
  constexpr std::size_t most_errors = 5;
  const std::vector<Diagnostic> errors = diagnostics_.sorted();
  if (errors.empty()) {
    return std::nullopt;
  }
  std::vector<std::string_view> messages;
  for (const Diagnostic& error : std::span(errors).first(std::min(errors.size(), most_errors))) {
    messages.emplace_back(error.message);
  }
  return Outcome{Verdict::Invalid, fmt::format("{}", fmt::join(messages, "\n")),
                 relocated(errors.front().span.place())};
}

Place Ensemble::relocated(Place place) const {
  if (!place.file.starts_with(prefix)) {
    return place;
  }
  const Candidate& owner =
      **std::ranges::find(members_, place.file.substr(prefix.size()), &Candidate::spec);
  if (owner.place.line == 0) {
    return owner.place;
  }
  return place.line > std::ranges::count(owner.code, '\n') + 1
             ? owner.place
             : Place{owner.place.file, owner.place.line + place.line - 1, place.column};
}

void sift(const p::Model& model, const Candidates& candidates, Workers& workers) {
  // Together, one could compile by a type that only another declares.
  const auto declares = [](const Candidate* one) { return !one->declarations.empty(); };
  Candidates plain = candidates;
  std::erase_if(plain, declares);
  const bool are_plain_valid = plain.empty() || !Ensemble(model, plain).fault();
  if (are_plain_valid && plain.size() == candidates.size()) {
    return;
  }
  const auto try_alone = [&](std::size_t at) {
    throw_if_interrupted();
    if (Outcome& outcome = candidates[at]->outcome; !are_plain_valid || declares(candidates[at])) {
      outcome = Ensemble(model, {candidates[at]}).fault().value_or(outcome);
    }
  };
  workers.for_each(candidates.size(), try_alone);
  Candidates valid = candidates;
  std::erase_if(valid, [](const Candidate* one) { return one->is(Verdict::Invalid); });
  // Only their types can clash.
  for (std::size_t at = Ensemble(model, valid).fault() ? 0 : candidates.size();
       at < candidates.size(); ++at) {
    if (!candidates[at]->is(Verdict::Invalid) && declares(candidates[at])) {
      make_types_its_own(*candidates[at]);
      try_alone(at);
    }
  }
}

}  // namespace assay::mine
