#include "mutate/move_specs.h"

#include <algorithm>

#include "base/text.h"
#include "lang/move/mutation/toolchain.h"
#include "lang/move/proof/compare.h"
#include "lang/move/proof/prover.h"
#include "mutate/move_package.h"
#include "report/progress.h"
#include "report/refusal.h"

namespace assay::mutate {

namespace {

using move::Function;
using move::proof::Proof;
using move::proof::short_name;
using Verdict = Proof::Verdict;

/// `m::f: ensures result > 0`
std::string killer_of(const Function& function, const Proof& proof) {
  constexpr std::size_t longest = 120;
  const std::string words = fmt::format("{}", fmt::join(split(proof.span.text()), " "));
  // Anything else only marks a place.
  const bool is_condition = words.ends_with(';');
  return fmt::format(
      "{}: {}", short_name(function),
      is_condition ? shorten(words.substr(0, words.size() - 1), longest) : proof.reason);
}

class MoveSpecs : public MovePackage {
 public:
  MoveSpecs(std::unique_ptr<move::proof::Specified> specified, const MoveOptions& move_options,
            const Options& options, Workers& workers)
      : MovePackage(specified->program(), move_options, options, workers),
        specified_(std::move(specified)) {}

  std::vector<std::string> run_baseline(std::span<const Mutant> mutants) override {
    std::set<const Function*> mutated;
    std::ranges::transform(mutants, std::inserter(mutated, mutated.end()),
                           [&](const Mutant& one) { return &function_of(one); });
    // A spec may call a function that the code does not, so any function may see a mutant.
    const std::vector<const Function*> functions = specified_->functions();
    std::vector<const Function*> bearing;
    const move::proof::Prover prover = make_prover();
    std::ranges::copy_if(functions, std::back_inserter(bearing), [&](const Function* one) {
      return prover.reason_to_skip(*one).empty() &&
             std::ranges::any_of(sight_of(*one),
                                 [&](const Function* seen) { return mutated.contains(seen); });
    });
    const auto proofs = prover.prove_all(bearing, workers());
    for (const Function* function : bearing) {
      admit(*function, proofs.at(function));
    }
    if (judges_.empty() && !set_aside_.empty() && !options().keep_going) {
      std::ranges::for_each(set_aside_,
                            [](report::Finding& one) { one.level = report::Level::Error; });
      set_aside_.push_back(
          {.rule = "no-score",
           .message = "there is no score: no spec that bears on these mutants is proved",
           .place = {folder()}});
      throw report::Refusal(set_aside_);
    }
    return {};
  }

  bool is_covered(const Mutant& mutant) const override {
    return judges_.contains(&function_of(mutant));
  }

  Judge make_judge(Memo& memo) override {
    const Digest key = digest_parts({"specs", digest(), memo.fingerprint(solver().tool().program),
                                     options().matrix ? "all" : ""});
    return [this, key, &memo](const Mutant& mutant) {
      const auto run = [&] { return judge(mutant); };
      return is_covered(mutant) && !blind_.contains(&function_of(mutant))
                 ? memo.recall(fmt::format("{} {} {} {} {} {}", key,
                                           judges_.at(&function_of(mutant)).size(), mutant.function,
                                           mutant.span.begin, mutant.span.end, mutant.replacement),
                               run)
                 : run();
    };
  }

  Remarks conclude(std::span<Mutant> mutants) override {
    std::vector<Mutant*> survivors;
    for (Mutant& mutant : mutants) {
      if (mutant.is(Status::Survived) && (options().commands.run.empty() || options().explains)) {
        survivors.push_back(&mutant);
      }
    }
    report::Progress progress("explain", survivors.size());
    workers().for_each(survivors.size(), [&](std::size_t at) {
      explain(*survivors[at]);
      progress.advance();
    });
    Remarks remarks;
    if (options().explains) {
      const move::Suite suite({program().packages().begin(), program().packages().end()},
                              move_options().package, options().settings, workers());
      remarks = hunt(suite, mutants);
    }
    std::ranges::move(set_aside_, std::back_inserter(remarks.findings));
    return remarks;
  }

  Testimony read(std::string_view output) const override {
    move::Transcript said = move::read_prover_transcript(output);
    return {said.has_passed,
            false,
            {said.failed.empty() ? Status::Unknown : Status::Killed, std::move(said.failed)}};
  }

 private:
  move::proof::Prover make_prover() {
    const process::Seconds time(
        options().settings.timeout.value_or(move::proof::default_query_time.count()));
    return {specified_->library(), solver(), time};
  }

  /// The functions whose bodies bear on its proof; all that it calls, if that cannot be told.
  std::set<const Function*> sight_of(const Function& function) const {
    if (auto seen = move::proof::sight_of(specified_->library(), function)) {
      return *std::move(seen);
    }
    const std::vector<const Function*> reached = graph().reach_of(function);
    return {reached.begin(), reached.end()};
  }

  void admit(const Function& function, const Proof& proof) {
    if (proof.verdict == Verdict::Proved) {
      for (const Function* seen : proof.seen) {
        // Its own spec is the likeliest to kill.
        std::vector<const Function*>& judges = judges_[seen];
        judges.insert(seen == &function ? judges.begin() : judges.end(), &function);
      }
    } else if (proof.verdict != Verdict::Empty) {
      const std::string why = fmt::format("{} is set aside, since it is {}", short_name(function),
                                          name_of(proof.verdict));
      set_aside_.push_back({.rule = "spec-set-aside",
                            .level = report::Level::Warning,
                            .message = fmt::format("{}: {}", why, reason_of(proof)),
                            .place = function.name.place(),
                            .next_step = "see `assay verify`"});
      for (const Function* seen : sight_of(function)) {
        blind_.try_emplace(seen, why);
      }
    }
  }

  Judgement judge(const Mutant& mutant) {
    const move::Patch patch = patch_of(mutant);
    if (std::string fault = patch.fault(); !fault.empty()) {
      return {Status::Invalid, {}, std::move(fault)};
    }
    const auto judges = judges_.find(&patch.function());
    Judgement judgement{judges == judges_.end() ? Status::Uncovered : Status::Survived};
    if (const auto blind = blind_.find(&patch.function()); blind != blind_.end()) {
      judgement = {.reason = blind->second};
    }
    const move::proof::Prover prover = make_prover();
    for (const Function* function :
         judges == judges_.end() ? std::vector<const Function*>() : judges->second) {
      const Proof proof = prover.prove(*function, &patch);
      if (proof.verdict == Verdict::Refuted) {
        judgement = {Status::Killed, std::move(judgement.killers)};
        judgement.killers.push_back(killer_of(*function, proof));
      } else if (proof.verdict == Verdict::Unknown && judgement.status == Status::Survived) {
        judgement = {.reason = fmt::format("in {}, {}", short_name(*function), proof.reason)};
      }
      if (judgement.status == Status::Killed && !options().matrix && !options().exhaustive) {
        break;
      }
    }
    return judgement;
  }

  void explain(Mutant& mutant) {
    const move::Patch patch = patch_of(mutant);
    const move::proof::Comparer comparer(specified_->library(), solver(), comparing_time());
    move::Machine machine(program(), move::proof::trial_options());
    const auto hosts = graph().hosts_of(patch.function());
    const Function& entry = move::proof::stands_alone(patch.function()) || hosts.empty()
                                ? patch.function()
                                : *hosts.front();
    if (const auto found = comparer.tell_apart(entry, patch, machine)) {
      mutant.difference = found->text;
    } else if (comparer.proves_equivalent(patch)) {
      mutant.judgement.status = Status::Equivalent;
    }
  }

  std::unique_ptr<move::proof::Specified> specified_;
  /// For each function, those that are proved and depend on its body.
  std::map<const Function*, std::vector<const Function*>> judges_;
  /// For each function that an unproved one depends on: why that cannot judge.
  std::map<const Function*, std::string> blind_;
  std::vector<report::Finding> set_aside_;
};

}  // namespace

std::unique_ptr<Subject> open_move_specs(const fs::path& folder, const MoveOptions& move_options,
                                         const Options& options, Workers& workers,
                                         bool needs_specs) {
  const bool has_specs =
      move_options.loose_files.empty()
          ? move::proof::has_specs(folder)
          : std::ranges::any_of(move_options.loose_files, move::proof::mentions_specs);
  if (!has_specs && needs_specs) {
    return nullptr;
  }
  auto specified = std::make_unique<move::proof::Specified>(load_move_package(folder, move_options),
                                                            move_options.package, workers);
  if (!has_specs && !options.only_generates) {
    throw report::Refusal(
        {report::Finding{.rule = "no-specs",
                         .message = "there is no score: this package has no specs",
                         .place = {folder}}});
  }
  return std::make_unique<MoveSpecs>(std::move(specified), move_options, options, workers);
}

}  // namespace assay::mutate
