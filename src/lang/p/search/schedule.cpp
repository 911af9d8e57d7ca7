#include "lang/p/search/schedule.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace assay::p {
namespace {

using Kind = Decision::Kind;

constexpr std::string_view fair_header = "--fair-scheduling";
constexpr std::string_view temperature_header = "--liveness-temperature-threshold:";
constexpr std::string_view test_header = "--test-method:";

std::optional<Decision> decision_of(std::string_view line) {
  const std::string word = lower_case(line);
  if (word == "true" || word == "false") {
    return Decision{Kind::Coin, word == "true" ? 1U : 0U};
  }
  const bool is_machine = line.starts_with('(') && line.ends_with(')');
  const long long number =
      parse_integer(is_machine ? line.substr(1, line.size() - 2) : line).value_or(-1);
  return number < 0 || number > INT32_MAX
             ? std::nullopt
             : std::optional(Decision{is_machine ? Kind::Machine : Kind::Number,
                                      static_cast<std::uint32_t>(number)});
}

std::string text_of(Decision decision) {
  return decision.kind == Kind::Coin      ? decision.value != 0 ? "True" : "False"
         : decision.kind == Kind::Machine ? fmt::format("({})", decision.value)
                                          : std::to_string(decision.value);
}

class Replayer final : public Chooser {
 public:
  explicit Replayer(std::span<const Decision> decisions) : left_(decisions) {}

  std::uint32_t machine(Runner& runner) override {
    return take(Kind::Machine,
                [&](std::uint32_t id) { return std::ranges::binary_search(runner.enabled(), id); });
  }
  std::uint32_t number(Runner& /*runner*/, std::uint32_t count, Kind kind) override {
    return take(kind, [&](std::uint32_t value) { return value < count; });
  }

 private:
  std::uint32_t take(Kind kind, const auto& is_possible) {
    if (left_.empty() || left_[0].kind != kind || !is_possible(left_[0].value)) {
      return drop;
    }
    return std::exchange(left_, left_.subspan(1))[0].value;
  }

  std::span<const Decision> left_;
};

}  // namespace

std::string as_text(const Schedule& schedule) {
  std::string text = fmt::format("{}{}{}{}\n{}{}", schedule.is_fair ? fair_header : "",
                                 schedule.is_fair ? "\n" : "", temperature_header,
                                 schedule.most_temperature, test_header, schedule.test);
  for (const Decision decision : schedule.decisions) {
    (text += '\n') += text_of(decision);
  }
  return text;
}

Schedule read_schedule(const fs::path& file) {
  const std::string text = read_file(file);
  Schedule schedule;
  int number = 0;
  for (const std::string_view line :
       split_lines(without_byte_order_mark(text)) | std::views::transform(trim)) {
    ++number;
    const long long temperature =
        line.starts_with(temperature_header)
            ? parse_integer(line.substr(temperature_header.size())).value_or(-1)
            : -1;
    if (line == fair_header) {
      schedule.is_fair = true;
    } else if (temperature >= 0) {
      schedule.most_temperature = temperature;
    } else if (line.starts_with(test_header)) {
      schedule.test = line.substr(test_header.size());
    } else if (const auto decision = decision_of(line)) {
      schedule.decisions.push_back(*decision);
    } else if (!line.empty()) {
      throw Error("{}:{}: expected `(MACHINE)`, `True`, `False` or a number, but found `{}`",
                  file.string(), number, shorten(line, 60));
    }
  }
  // A monitor's start state can fail before the first.
  if (schedule.decisions.empty() && schedule.test.empty()) {
    throw Error("{} holds no decisions", file.string());
  }
  return schedule;
}

Ending replay(Runner& runner, const Schedule& schedule, bool fails_at_bound, Trace& trace) {
  const auto run = [&](std::uint64_t most_steps, Trace* into) {
    Replayer replayer(schedule.decisions);
    return runner.run(replayer, {most_steps, schedule.is_fair ? schedule.most_temperature : 0,
                                 fails_at_bound, schedule.is_fair, nullptr, into});
  };
  Ending ending = run(Runner::never, &trace);
  // The file does not say that it ends at a step bound, where a run can fail too.
  if (ending.fate == Fate::Dropped && ending.steps == schedule.decisions.size()) {
    if (Ending at_bound = run(ending.steps, nullptr); is_bug(at_bound.fate)) {
      return at_bound;
    }
  }
  if (ending.fate == Fate::Dropped ||
      (ending.fate == Fate::Finished && ending.steps < schedule.decisions.size())) {
    ending.fate = Fate::Dropped;
    ending.message =
        ending.steps == schedule.decisions.size()
            ? fmt::format("the schedule ends after {}, with no bug, but the model goes on",
                          count_of(ending.steps, "step"))
            : fmt::format("the schedule does not fit the model: its step {}, `{}`, cannot be taken",
                          ending.steps + 1, text_of(schedule.decisions[ending.steps]));
  }
  return ending;
}

}  // namespace assay::p
