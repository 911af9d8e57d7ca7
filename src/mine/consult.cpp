#include "mine/consult.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "mine/reading.h"
#include "mine/repair.h"

namespace assay::mine {
namespace {

constexpr std::size_t longest_context = 400'000;
constexpr std::size_t most_in_answer = 100;

constexpr std::array<std::string_view, 4> lenses{
    "agreement: parties never decide or report different things",
    "validity: whatever is decided or delivered was asked for, and is well formed",
    "consistency: replies follow from the history of requests, in the right order",
    "liveness: what is started is eventually finished"};

constexpr std::string_view rules_of_p = R"(A monitor looks like this:

spec NoRepeat observes eItem, eReset {
  var seen: set[int];
  start state Watching {
    on eItem do (item: tItem) {
      assert !(item.id in seen), format("{0} came twice", item.id);
      seen += (item.id);
    }
    on eReset do { seen = default(set[int]); }
  }
}

Observe only declared events, and handle or `ignore` each in every state. A monitor cannot send,
announce, create, receive, defer or choose. For liveness, wait in a `hot state` and settle in a
`cold state`. Declare each `var` at the top of its body, with no initial value. P has no `?:`, `not`,
`is`, `!in`, `for`, `delete` or string interpolation. `keys` and `values` give a seq.
)";

std::string context_of(const p::Model& model, const std::string& intent) {
  std::string text = "This is a model in the P language.\n\n";
  for (const Source& source : model.program().sources) {
    text += fmt::format("// File {}\n{}\n", fs::path(source.file()).filename().string(),
                        without_byte_order_mark(source.text()));
  }
  return shorten(text, longest_context) +
         (intent.empty() ? "" : fmt::format("\nIts author says what it should do:\n{}\n", intent));
}

std::optional<Opinion> opinion_in(std::string_view answer) {
  const std::vector<nlohmann::json> objects = objects_in(answer);
  const nlohmann::json reply = objects.empty() ? nlohmann::json() : objects.back();
  const auto text_at = [&](const char* key) {
    return reply.contains(key) && reply[key].is_string() ? reply[key].get<std::string>() : "";
  };
  const std::vector<std::string_view> words = split(answer, " \t\r\n:.,*`");
  Opinion opinion{text_at("verdict"), text_at("grounds") + text_at("cex_grounding")};
  if (objects.empty() && !words.empty()) {
    opinion = {std::string(words[lower_case(words[0]) == "verdict" && words.size() > 1 ? 1 : 0]),
               std::string(trim(answer))};
  }
  opinion.verdict = lower_case(opinion.verdict);
  opinion.verdict = opinion.verdict == "monitor-bug" ? "spurious" : opinion.verdict;
  opinion.grounds = shorten(opinion.grounds, 2000);
  constexpr std::array<std::string_view, 4> known{"verified", "vacuous", "bug", "spurious"};
  return std::ranges::count(known, opinion.verdict) > 0 ? std::optional(opinion) : std::nullopt;
}

}  // namespace

Consultant::Consultant(const p::Model& model, const agent::Options& options,
                       const std::string& intent, std::vector<report::Finding>& findings)
    : model_(model), agent_(options), context_(context_of(model, intent)), findings_(findings) {}

void Consultant::warn(std::string message) {
  if (warned_.insert(message).second) {
    findings_.push_back(
        {"agent", report::Level::Warning, std::move(message), {model_.project().path}});
  }
}

std::string Consultant::ask(std::string_view purpose, const std::string& request) {
  agent::Answer answer = agent_.ask(purpose, fmt::format("{}\n{}", context_, request));
  if (!answer.fault.empty()) {
    warn(fmt::format("the model was asked to {}, and gave no answer: {}", purpose, answer.fault));
    return "";
  }
  return std::move(answer.text);
}

std::vector<Candidate> Consultant::propose() {
  std::vector<Candidate> all;
  for (const std::string_view lens : lenses) {
    const std::string answer = ask(
        "propose",
        fmt::format(
            "Propose three to six invariants, as P monitors, on this theme: {}.\nState what the "
            "system is meant to do, not what its code happens to do, which may be wrong.\n\n{}\n"
            "Answer with a JSON list of objects: {{\"intent\": \"one sentence\", \"specCode\": "
            "\"the "
            "monitor\"}}.\n",
            lens, rules_of_p));
    std::vector<Candidate> found =
        candidates_in(answer, model_.project().path, Origin::Model, model_.program());
    if (found.empty() && !answer.empty()) {
      warn("the model was asked to propose, and its answer holds no monitor");
    }
    found.resize(std::min(found.size(), most_in_answer));
    std::ranges::move(found, std::back_inserter(all));
  }
  return all;
}

void Consultant::repair(Candidate& candidate, unsigned rounds) {
  std::string latest = candidate.code;
  std::string errors = candidate.outcome.reason;
  std::string all_errors = errors;
  std::string objection;
  for (unsigned round = 1; round <= rounds; ++round) {
    const std::string answer = ask(
        "repair",
        fmt::format("Repair this monitor, which does not compile. Keep its name, and each "
                    "assertion and the tests around it.\n\n{}\n\nThe compiler's errors:\n{}\n{}\n"
                    "{}\nAnswer with the whole monitor.\n",
                    latest, errors, objection, rules_of_p));
    std::vector<Candidate> found = candidates_in(answer, "", Origin::Model, model_.program());
    const auto named = std::ranges::find_if(found, [&](const Candidate& one) {
      return one.name == candidate.name || one.name == candidate.spec;
    });
    if (named == found.end()) {
      continue;
    }
    rename(*named, candidate.spec);
    named->declarations =
        named->declarations.empty() ? candidate.declarations : named->declarations;
    if (const std::string weakening = weakening_in(candidate.code, named->code, all_errors);
        !weakening.empty()) {
      objection = fmt::format("The model's repair was rejected: {}.\n", weakening);
    } else if (const auto fault = Ensemble(model_, {&*named}).fault()) {
      latest = named->code;
      errors = fault->reason;
      all_errors += errors;
    } else {
      candidate.code = named->code;
      candidate.declarations = named->declarations;
      candidate.formula = named->formula;
      candidate.place = {candidate.place.file};
      candidate.repairs.push_back(fmt::format("repaired by the model, in round {}", round));
      candidate.outcome = {};
      return;
    }
  }
  candidate.outcome.reason = trim(candidate.outcome.reason + '\n' + objection);
}

void Consultant::judge(Candidate& candidate) {
  const Outcome& outcome = candidate.outcome;
  std::string trace;
  for (const p::Trace::Entry& entry : outcome.counterexample.entries) {
    trace += fmt::format("{}  ({}:{})\n", describe(entry),
                         fs::path(entry.place.file).filename().string(), entry.place.line);
  }
  const std::string answer = ask(
      "judge",
      fmt::format(
          "Judge this monitor. {}\n\n{}\n\nThe checker's verdict is `{}`: {}\n{}{}\nAnswer with "
          "JSON: {{\"verdict\": \"...\", \"grounds\": \"the steps that show it\"}}. The verdict is "
          "`verified` (a real property that holds), `vacuous` (it checks nothing), `bug` (the "
          "system is wrong) or `spurious` (the monitor asks for what the system need not do).\n",
          candidate.words, candidate.code, name_of(outcome.verdict), outcome.reason,
          trace.empty() ? "" : "The counterexample:\n", trace));
  candidate.opinion = opinion_in(answer);
  if (!candidate.opinion && !answer.empty()) {
    warn("the model was asked to judge, and its answer holds no verdict");
  }
}

}  // namespace assay::mine
