#include "mutate/proofs/proofs.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "lang/move/package/manifest.h"
#include "mutate/findings.h"
#include "mutate/proofs/trials.h"
#include "mutate/selection.h"
#include "mutate/targets.h"
#include "verify/languages.h"

namespace assay::mutate {
namespace {

using namespace proofs;

/// Large enough to share the set-up, and small enough that Ctrl-C loses little.
constexpr std::size_t batch_size = 96;

bool can_mutate(const verify::ProofFile& file) {
  constexpr std::size_t head_bytes = 1 << 16;
  // A .p file is a P model unless it is plainly TPTP.
  return is_mutable_proof(file.path) &&
         (lower_case(file.path.extension().native()) != ".p" ||
          verify::guess_language(read_head(file.path, head_bytes)) == file.language);
}

std::vector<fs::path> files_at(const fs::path& path, const IgnoreRules& excluded) {
  const auto is_wanted = [](const fs::path& file) {
    return is_mutable_proof(file) || move::is_manifest(file) || p::is_project_file(file);
  };
  return fs::is_directory(path) ? survey_folder(path, is_wanted, excluded).files
                                : std::vector{path};
}

std::vector<verify::ProofFile> proofs_among(std::span<const fs::path> files) {
  verify::Discovery found;
  verify::discover_among(files, nullptr, found);
  std::erase_if(found.files, std::not_fn(can_mutate));
  return std::move(found.files);
}

Wording wording_of(const Mutant& mutant, const Logic& logic) {
  const std::string_view name = parts_of(mutant.function).second;
  const std::string text = in_brief(mutant.span.text());
  const std::pair<std::string, std::string> comment(logic.comment);
  if (mutant.operator_name == negate_conclusion) {
    return {fmt::format("{} is vacuous: it is still proved with its conclusion `{}` negated", name,
                        text),
            "look for the hypotheses that contradict each other", comment};
  }
  if (mutant.operator_name == drop_hypothesis) {
    return {fmt::format("the hypothesis `{}` of {} is needless: without it, the proof still holds",
                        text, name),
            "remove it, or check that the conclusion says all that you meant", comment};
  }
  return {fmt::format("the theorems do not pin down {}: all are still proved when {}", name,
                      describe(mutant)),
          "state a theorem that fails on it", comment};
}

class Proofs : public Subject {
 public:
  Proofs(const fs::path& path, const Options& options)
      : folder_(fs::is_directory(path) ? path : path.parent_path()),
        settings_(options.settings),
        wants_all_killers_(options.matrix),
        corpus_(proofs_among(files_at(path, settings_.excluded)), verify::options_from(settings_),
                settings_.excluded),
        trials_(corpus_, options) {
    for (std::size_t index = 0; index < corpus_.files().size(); ++index) {
      const File& file = corpus_.files()[index];
      for (const Part& part :
           file.is_mutated ? std::span(file.outline.parts) : std::span<const Part>()) {
        const std::string module = fs::path(file.source.file()).stem();
        units_.push_back({module + "::" + part.name, span_of(file, part.text)});
        origins_.push_back({.file = index, .part = &part});
      }
    }
    // A file that cannot be read has no mutants, and its prover can say why.
    if (std::ranges::all_of(origins_, [](const Trial& one) { return one.part->edits.empty(); })) {
      trials_.run_baseline();
    }
  }

  const fs::path& folder() const override { return folder_; }
  std::span<const Unit> units() const override { return units_; }

  std::vector<Mutant> mutants_of(std::size_t unit) const override {
    const File& file = corpus_.files()[origins_[unit].file];
    std::vector<Mutant> mutants;
    for (const Edit& edit : origins_[unit].part->edits) {
      Mutant& mutant = mutants.emplace_back(Mutant{.span = span_of(file, edit.original),
                                                   .replacement = edit.replacement,
                                                   .operator_name = std::string(edit.operator_name),
                                                   .unit = unit,
                                                   .function = units_[unit].name});
      mutant.weight = edit.operator_name == negate_conclusion ? 2
                      : edit.operator_name == replace_body    ? 1
                                                              : 0;
      mutant.wording = wording_of(mutant, *file.logic);
    }
    return mutants;
  }

  std::vector<std::string> run_baseline(std::span<const Mutant> /*mutants*/) override {
    return trials_.run_baseline();
  }
  bool is_covered(const Mutant& /*mutant*/) const override { return true; }

  bool judge_together(std::span<Mutant* const> mutants, Memo& memo) override {
    std::vector<Trial> trials;
    for (Mutant* mutant : mutants) {
      trials.push_back({mutant, origins_[mutant->unit].file, origins_[mutant->unit].part});
    }
    judge(trials, memo);
    // A hypothesis may be all that gives a variable its type.
    std::vector<Trial> again;
    for (const Trial& trial : trials) {
      Mutant& mutant = *trial.mutant;
      const auto [open, close] = corpus_.files()[trial.file].logic->ignoring;
      if (mutant.is(Status::Invalid) && mutant.operator_name == drop_hypothesis && !open.empty()) {
        mutant.replacement = fmt::format("{}{}{}", open, mutant.span.text(), close);
        again.push_back(trial);
      }
    }
    judge(again, memo);
    return true;
  }

  Judge make_judge(Memo& /*memo*/) override { return nullptr; }
  std::string fault_of(const Mutant& /*mutant*/) const override { return {}; }
  Digest digest() const override { return corpus_.digest(); }
  Testimony read(std::string_view /*output*/) const override { return {}; }

 private:
  static Span span_of(const File& file, std::string_view text) {
    const auto begin = static_cast<std::uint32_t>(text.data() - file.source.text().data());
    return {&file.source, begin, begin + static_cast<std::uint32_t>(text.size())};
  }

  void judge(std::vector<Trial> trials, Memo& memo) const {
    std::erase_if(trials, [&](const Trial& trial) {
      const std::optional<Judgement> known = memo.find(key_of(*trial.mutant));
      trial.mutant->judgement = known.value_or(Judgement{});
      return known.has_value();
    });
    for (std::span<const Trial> rest = trials; !rest.empty();) {
      const std::span<const Trial> batch = rest.first(std::min(rest.size(), batch_size));
      trials_.run(batch);
      for (const Trial& trial : batch) {
        memo.keep(key_of(*trial.mutant), trial.mutant->judgement);
      }
      rest = rest.subspan(batch.size());
    }
  }

  std::string key_of(const Mutant& mutant) const {
    return fmt::format("{} {} {} {} {} {} {} {}", digest(), wants_all_killers_,
                       settings_.seed.value_or(0), corpus_.files().size(),
                       mutant.span.source->file(), mutant.span.begin, mutant.span.end,
                       mutant.replacement);
  }

  fs::path folder_;
  const settings::Settings& settings_;
  bool wants_all_killers_;
  Corpus corpus_;
  Trials trials_;
  std::vector<Unit> units_;
  /// One for each unit.
  std::vector<Trial> origins_;
};

}  // namespace

bool is_mutable_proof(const fs::path& file) {
  const verify::Language* language = verify::language_by_extension(file);
  return language != nullptr && find_logic(language->name) != nullptr;
}

bool holds_proofs(const fs::path& path, const IgnoreRules& excluded) {
  const std::vector<fs::path> files = files_at(path, excluded);
  return targets_among(files).empty() && !proofs_among(files).empty();
}

Result mutate_proofs(const fs::path& path, Options options) {
  if (!options.commands.run.empty() || options.commands.confirms || options.against_specs ||
      options.explains || options.only_generates || !options.selection.generated.empty()) {
    throw Error(
        "proofs are judged by their prover alone, so they go with none of --run, --confirm, "
        "--against specs, --explain, --write-tests, --no-run and --use-generated-mutants");
  }
  options.known_operators = operator_names;
  require_known("operator", options.selection.operators, operator_names);
  return run_mutants(
      {&path, 1},
      [&](const fs::path& one, Workers&) { return std::make_unique<Proofs>(one, options); },
      options);
}

}  // namespace assay::mutate
