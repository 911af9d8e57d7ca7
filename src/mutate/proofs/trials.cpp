// A mutant first goes beside its original under another name, so that one copy of the imports
// serves all. Only a changed definition that survives there needs a copy of its own, for the files
// that import it.
#include "mutate/proofs/trials.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <ranges>

#include "mutate/proofs/slice.h"
#include "report/refusal.h"
#include "verify/findings.h"
#include "verify/judge.h"

namespace assay::mutate::proofs {
namespace {

constexpr process::Seconds least_time{10};
/// A mutant may take this many times as long as the slowest unchanged file.
constexpr double slack = 10;

verify::ProofFile copy_of(const File& file, const fs::path& folder) {
  return {Corpus::counterpart(folder, file.source.file()), file.language};
}

verify::ProofFile write_beside(const File& file, const fs::path& folder, std::size_t number,
                               std::string_view text) {
  verify::ProofFile beside = copy_of(file, folder);
  beside.path.replace_filename(fmt::format("{}_mutant{}{}", beside.path.stem().string(), number,
                                           beside.path.extension().string()));
  write_file(beside.path, text);
  return beside;
}

std::string text_to_check(const Mutant& mutant, const File& file) {
  std::string text = mutant.mutated_file();
  for (const Edit& hint : file.outline.hints | std::views::reverse) {
    const auto at = static_cast<std::size_t>(hint.original.data() - file.source.text().data());
    const std::size_t moved =
        at < mutant.span.end ? at : at - mutant.span.text().size() + mutant.replacement.size();
    text.replace(moved, hint.original.size(), hint.replacement);
  }
  return text;
}

const verify::FileResult& result_of(const verify::Result& result, const fs::path& path) {
  return *std::ranges::lower_bound(result.files, path, {}, &verify::FileResult::path);
}

[[noreturn]] void refuse(const verify::Result& baseline, const fs::path& folder) {
  std::vector<report::Finding> reasons = findings_of(baseline);
  std::erase_if(reasons, [](const auto& one) { return one.level != report::Level::Error; });
  for (report::Finding& reason : reasons) {
    reason.message = "the unchanged proof must be proved: " + reason.message;
    boost::replace_all(reason.message, folder.native(), "");
    boost::replace_first(reason.place.file, folder.native(), "");
    for (report::Evidence& evidence : reason.evidence) {
      boost::replace_first(evidence.place.file, folder.native(), "");
    }
  }
  throw report::Refusal(std::move(reasons));
}

/// A kill by a claim outweighs what follows from it in the files that import that claim.
void combine(Judgement& sum, Judgement more) {
  constexpr std::array order{Status::Survived, Status::Invalid, Status::Unknown, Status::Killed};
  if (sum.status == Status::Killed) {
    std::ranges::move(more.killers, std::back_inserter(sum.killers));
  } else if (std::ranges::find(order, more.status) > std::ranges::find(order, sum.status)) {
    sum = std::move(more);
  }
}

}  // namespace

Trials::Trials(const Corpus& corpus, const Options& options)
    : corpus_(corpus),
      mutation_(options),
      options_(verify::options_from(options.settings)),
      warm_(options_) {
  options_.warm = &warm_;
  // Scratch files would only crowd the cache.
  options_.use_cache = false;
  options_.min_trust = verify::trust_not_proved;
  options_.reads_project_allowances = false;
  for (const File& file : corpus.files()) {
    std::ranges::copy(settings::project_allowances(fs::path(file.source.file()).parent_path()),
                      std::back_inserter(options_.allowances));
  }
}

std::vector<std::string> Trials::run_baseline() {
  const process::Scratch scratch;
  corpus_.copy_into(scratch.path());
  std::vector<verify::ProofFile> files;
  std::map<std::size_t, fs::path> controls;
  for (std::size_t at = 0; at < corpus_.files().size(); ++at) {
    const File& file = corpus_.files()[at];
    files.push_back(copy_of(file, scratch.path()));
    // Only there is a file's name a name in the language.
    if (file.is_mutated && file.logic->fails_as_error) {
      files.push_back(write_beside(file, scratch.path(), 0, file.source.text()));
      controls[at] = files.back().path;
    } else {
      renamable_.insert(at);
    }
  }
  verify::Result baseline = verify::verify({.files = files}, options_);
  for (const auto& [at, path] : controls) {
    if (result_of(baseline, path).verdict <= verify::Verdict::Vacuous) {
      renamable_.insert(at);
    }
    std::erase_if(baseline.files, [&](const verify::FileResult& one) { return one.path == path; });
  }
  judge_run(baseline);
  if (baseline.verdict != verify::Verdict::Proved) {
    refuse(baseline, scratch.path());
  }
  std::set<std::string> claims;
  process::Seconds time = least_time;
  for (const verify::FileResult& file : baseline.files) {
    time = std::max(time, process::Seconds(slack * file.seconds));
    std::ranges::transform(file.checked.claims, std::inserter(claims, claims.end()),
                           &verify::Claim::name);
  }
  if (claims.empty()) {
    throw Error("there is no score, because these proofs claim nothing");
  }
  options_.limits.time = options_.query_time.value_or(time);
  // Nobody relies on a mutant's proof.
  options_.rechecks = false;
  return {claims.begin(), claims.end()};
}

void Trials::run(std::span<const Trial> trials) const {
  const process::Scratch scratch;
  const fs::path shared = scratch.path() / "shared";
  corpus_.copy_into(shared);
  std::vector<verify::ProofFile> files;
  std::vector<Trial> beside;
  std::vector<Trial> apart;
  for (const Trial& trial : trials) {
    trial.mutant->judgement = {Status::Survived};
    (renamable_.contains(trial.file) ? beside : apart).push_back(trial);
  }
  beside = run_in_slices(std::move(beside), shared);
  files.reserve(beside.size());
  for (const Trial& trial : beside) {
    files.push_back(write_beside(corpus_.files()[trial.file], shared, files.size() + 1,
                                 text_to_check(*trial.mutant, corpus_.files()[trial.file])));
  }
  const verify::Result result =
      files.empty() ? verify::Result() : verify::verify({.files = files}, options_);
  for (std::size_t at = 0; at < beside.size(); ++at) {
    const auto& [mutant, index, part] = beside[at];
    const File& file = corpus_.files()[index];
    mutant->judgement = judge_own(*mutant, file, *part, result_of(result, files[at].path));
    if (mutant->is(Status::Survived) && reaches_dependents(beside[at])) {
      apart.push_back(beside[at]);
    }
  }
  if (!apart.empty()) {
    run_in_copies(apart, scratch.path());
  }
}

std::vector<Trial> Trials::run_in_slices(std::vector<Trial> trials, const fs::path& folder) const {
  struct Sliced {
    std::optional<Slice> slice;
    fs::path control;
  };
  std::map<const Part*, Sliced> by_part;
  std::map<const Mutant*, fs::path> paths;
  std::vector<verify::ProofFile> files;
  const auto write = [&](const File& file, std::string_view text) {
    return files.emplace_back(write_beside(file, folder, files.size() + 1, text)).path;
  };
  for (const auto& [mutant, index, part] : trials) {
    const File& file = corpus_.files()[index];
    const bool is_statement = changes_statement(mutant->operator_name);
    // The matrix needs every claim that a changed definition breaks.
    if (mutation_.exhaustive || (mutation_.matrix && !is_statement)) {
      continue;
    }
    const auto [known, is_new] = by_part.try_emplace(part);
    auto& [slice, control] = known->second;
    if (is_new) {
      slice = Slice::of(file, *part, is_statement);
    }
    if (slice) {
      control = is_new ? write(file, slice->text(nullptr)) : control;
      paths[mutant] = write(file, slice->text(mutant));
    }
  }
  if (files.empty()) {
    return trials;
  }
  const verify::Result result = verify::verify({.files = files}, options_);
  std::erase_if(trials, [&](const Trial& trial) {
    const auto& [slice, control] = by_part[trial.part];
    const std::optional<Judgement> judgement =
        slice && slice->passes(result_of(result, control))
            ? slice->judge(*trial.mutant, result_of(result, paths.at(trial.mutant)))
            : std::nullopt;
    trial.mutant->judgement = judgement.value_or(trial.mutant->judgement);
    return judgement.has_value();
  });
  return trials;
}

bool Trials::reaches_dependents(const Trial& trial) const {
  const File& file = corpus_.files()[trial.file];
  return !file.dependents.empty() &&
         !(changes_statement(trial.mutant->operator_name) && file.logic->has_local_hypotheses);
}

void Trials::run_in_copies(std::span<const Trial> trials, const fs::path& folder) const {
  const auto judges_of = [&](const Trial& trial) {
    return reaches_dependents(trial) ? corpus_.files()[trial.file].dependents
                                     : std::set<std::size_t>();
  };
  std::vector<verify::ProofFile> files;
  for (std::size_t at = 0; at < trials.size(); ++at) {
    const fs::path copy = folder / std::to_string(at);
    corpus_.copy_into(copy);
    files.push_back(copy_of(corpus_.files()[trials[at].file], copy));
    write_file(files.back().path,
               text_to_check(*trials[at].mutant, corpus_.files()[trials[at].file]));
    for (const std::size_t index : judges_of(trials[at])) {
      files.push_back(copy_of(corpus_.files()[index], copy));
    }
  }
  const verify::Result result = verify::verify({.files = files}, options_);
  for (std::size_t at = 0; at < trials.size(); ++at) {
    const auto& [mutant, own, part] = trials[at];
    const auto result_for = [&](std::size_t index) -> const verify::FileResult& {
      return result_of(result, copy_of(corpus_.files()[index], folder / std::to_string(at)).path);
    };
    mutant->judgement = judge_own(*mutant, corpus_.files()[own], *part, result_for(own));
    for (const std::size_t index :
         mutant->is(Status::Survived) ? judges_of(trials[at]) : std::set<std::size_t>()) {
      combine(mutant->judgement, judge_dependent(corpus_.files()[index], result_for(index)));
    }
  }
}

}  // namespace assay::mutate::proofs
