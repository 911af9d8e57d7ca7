#pragma once

#include <array>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "report/wording.h"

namespace assay::mutate {

enum class Status : std::uint8_t { Killed, Survived, Uncovered, Equivalent, Invalid, Unknown };

inline constexpr std::array<std::string_view, 6> status_names{"killed",     "survived", "uncovered",
                                                              "equivalent", "invalid",  "unknown"};

inline std::string_view name_of(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

struct Judgement {
  Status status = Status::Unknown;
  /// The first that killed it; with `--matrix`, all.
  std::vector<std::string> killers;
  /// Why it is invalid or unknown, or which limit killed it.
  std::string reason;
};

/// How to speak of a mutant that survives.
struct Wording {
  /// Both are empty where it only means that a test or spec is missing.
  std::string meaning;
  std::string next_step;
  /// The marks that open and close a comment in its language.
  std::pair<std::string, std::string> comment{"//", ""};
};

/// One edit of a source's text.
struct Mutant {
  Span span;
  std::string replacement;
  std::string operator_name;
  /// Among its subject's units.
  std::size_t unit = 0;
  /// The unit's, as `module::function`.
  std::string function;
  /// What must run for the edit to matter. Absent for an edit that assay did not make.
  Span expression;
  /// How much it tells if it survives; higher is more.
  int weight = 0;
  Judgement judgement;
  /// It survived, and a comment says that this is known.
  bool is_accepted = false;
  /// It survived in assay's own run, but not by the command that was to confirm that.
  bool is_disputed = false;
  /// Another shard judges it.
  bool is_elsewhere = false;
  /// From 1, among those on its line with the same operator and replacement.
  int occurrence = 1;
  /// For one that was missed: an input on which it departs from the original.
  std::string difference;
  std::string killing_test;
  Wording wording;

  bool is(Status status) const { return judgement.status == status; }
  std::string mutated_file() const {
    return std::string(span.source->text()).replace(span.begin, span.end - span.begin, replacement);
  }
};

class Tally {
 public:
  void add(const Mutant& mutant);

  std::size_t of(Status status) const { return counts_.at(static_cast<std::size_t>(status)); }
  std::size_t total() const { return std::reduce(counts_.begin(), counts_.end()); }
  std::size_t accepted() const { return accepted_; }
  std::size_t missed() const { return of(Status::Survived) + of(Status::Uncovered); }

  /// killed / (killed + survived + uncovered)
  std::optional<double> score() const;
  /// For `--min-score`: unknown mutants count as not killed, and accepted ones are left out.
  std::optional<double> assured_score() const;

 private:
  std::array<std::size_t, status_names.size()> counts_{};
  std::size_t accepted_ = 0;
};

Tally tally_of(std::span<const Mutant> mutants);

using report::as_percentage;

/// The module, then the function.
std::pair<std::string_view, std::string_view> parts_of(std::string_view function);

}  // namespace assay::mutate
