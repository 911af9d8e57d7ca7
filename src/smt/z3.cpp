#include "smt/z3.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "process/child.h"
#include "process/scratch.h"
#include "smt/sexpr.h"

namespace assay::smt {

namespace {

using process::Seconds;

constexpr std::string_view fence = "end-of-reply";
/// Z3 does not look at its clock in every loop.
constexpr Seconds grace{0.5};
constexpr std::uint64_t usual_memory = 768;
constexpr std::string_view timed_out = "the solver ran out of time";

struct Method {
  Encoding encoding;
  std::string_view commands;
};

constexpr Method plain{Encoding::Integers,
                       "(check-sat-using (then simplify propagate-values solve-eqs smt))"};
constexpr Method older_arithmetic{Encoding::Integers,
                                  "(check-sat-using (then simplify propagate-values solve-eqs "
                                  "(using-params smt :arith.solver 2)))"};
constexpr Method own_choice{Encoding::Integers, "(check-sat)"};
constexpr Method bits{Encoding::BitVectors, "(check-sat)"};

/// No one method answers most hard queries, and one that will answer tends to do so at once.
std::vector<Method> methods_for(const Query& query) {
  const std::vector<Term> parts = parts_of(query.roots());
  if (std::ranges::any_of(
          parts, [](Term one) { return one->op >= Op::BitAnd && one->op <= Op::BitXor; })) {
    return {bits, plain, older_arithmetic};
  }
  return {plain, older_arithmetic, own_choice, bits};
}

std::array<int, 3> version_of(const process::Tool& tool, process::Sandbox& sandbox) {
  const process::Scratch scratch;
  const process::Outcome said = sandbox.run({.program = tool.program,
                                             .arguments = {"--version"},
                                             .folder = scratch.path(),
                                             .readable = tool.readable,
                                             .limits = {.time = Seconds(10)}});
  std::array<int, 3> version{};
  RE2::PartialMatch(said.out, R"((\d+)\.(\d+)\.(\d+))", version.data(), &version[1], &version[2]);
  return version;
}

process::Tool newest_z3(process::Sandbox& sandbox) {
  const std::vector<process::Tool> all = process::find_tools("z3");
  if (all.empty()) {
    throw Error("z3 is not on PATH; install it with `apt-get install z3`");
  }
  return *std::ranges::max_element(all, {},
                                   [&](const auto& one) { return version_of(one, sandbox); });
}

std::optional<Number> read_value(const Sexpr& value) {
  const std::string_view text = value.text;
  if (value.head() == "-") {
    const auto magnitude = read_value(value.items().back());
    return magnitude ? std::optional(-*magnitude) : std::nullopt;
  }
  if (text == "true" || text == "false") {
    return text == "true" ? 1 : 0;
  }
  if (RE2::FullMatch(std::string(text), "#x[0-9a-f]+|#b[01]+")) {
    const unsigned step = text[1] == 'x' ? 4 : 1;
    Number number;
    for (const char digit : text.substr(2)) {
      number = (number << step) + (digit >= 'a' ? digit - 'a' + 10 : digit - '0');
    }
    const auto width = static_cast<unsigned>(step * (text.size() - 2));
    return bit_test(number, width - 1) ? number - power_of_two(width) : number;
  }
  return RE2::FullMatch(std::string(text), "0|[1-9][0-9]*")
             ? std::optional(Number(std::string(text)))
             : std::nullopt;
}

std::string values_command(const Query& query) {
  std::string names;
  for (std::size_t at = 0; at < query.goals.size() + query.wanted.size(); ++at) {
    names += at < query.goals.size() ? fmt::format(" g{}", at)
                                     : fmt::format(" w{}", at - query.goals.size());
  }
  return fmt::format("(get-value ({}))", names);
}

Solution read_solution(const Query& query, std::string_view reply) {
  const Reading reading = read_sexprs(reply);
  std::vector<Number> values;
  for (const Sexpr& pair :
       reading.expressions.empty() ? std::vector<Sexpr>() : reading.expressions[0].items()) {
    const std::vector<Sexpr> items = pair.items();
    if (const auto value = items.size() == 2 ? read_value(items[1]) : std::nullopt) {
      values.push_back(*value);
    }
  }
  const auto goal = static_cast<std::size_t>(std::ranges::find(values, 1) - values.begin());
  if (values.size() != query.goals.size() + query.wanted.size() || goal >= query.goals.size()) {
    return {.reason = "the solver's model could not be read"};
  }
  Solution solution{.answer = Answer::Sat, .goal = goal};
  for (std::size_t at = 0; at < query.wanted.size(); ++at) {
    solution.values[query.wanted[at]] = values[query.goals.size() + at];
  }
  return solution;
}

}  // namespace

struct Z3::Process {
  process::Scratch folder;
  std::unique_ptr<process::Child> child;
  /// Why the last request had no reply.
  std::string trouble;

  std::optional<std::string> ask(std::string_view commands, const process::Limits& limits) {
    child->send(fmt::format("{}\n(echo \"{}\")\n", commands, fence));
    const std::string end = fmt::format("{}\n", fence);
    std::string reply;
    while (!reply.ends_with(end)) {
      const process::Outcome outcome = child->wait(process::Child::Until::Line, limits);
      reply += outcome.out;
      if (!child->running() || reply.size() > limits.output) {
        trouble = outcome.ending == process::Ending::TimedOut
                      ? std::string(timed_out)
                      : "the solver " + describe(outcome, limits);
        return std::nullopt;
      }
    }
    return std::string(trim(reply.substr(0, reply.size() - end.size())));
  }
};

Z3::Z3(const Options& options)
    : options_(options), sandbox_(options.sandbox), tool_(newest_z3(sandbox_)) {}
Z3::~Z3() { idle().reset(); }

bool Z3::is_out_of_time() const {
  return options_.deadline && std::chrono::steady_clock::now() >= *options_.deadline;
}

std::unique_ptr<Z3::Process>& Z3::idle() {
  thread_local std::unique_ptr<Process> own;
  return own;
}

std::unique_ptr<Z3::Process> Z3::take() {
  if (idle()) {
    return std::move(idle());
  }
  auto made = std::make_unique<Process>();
  made->child = sandbox_.start({.program = tool_.program,
                                .arguments = {"-smt2", "-in"},
                                .folder = made->folder.path(),
                                .readable = tool_.readable},
                               true);
  return made;
}

Solution Z3::attempt(const Query& query, const Translation& translation, std::string_view method,
                     Seconds time) {
  std::unique_ptr<Process> solver = take();
  const process::Limits limits{
      .time = time + grace, .memory = options_.memory.value_or(usual_memory) * process::mebibyte};
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(time).count();
  const auto reply = solver->ask(fmt::format("(reset)\n(set-option :timeout {})\n{}{}",
                                             milliseconds, translation.text, method),
                                 limits);
  if (!reply) {
    return {.reason = solver->trouble};
  }
  // An error line comes before the answer, and voids it.
  const auto answer = parse_answer(*reply);
  Solution solution{.reason = "the solver could not decide it"};
  if (answer == Answer::Unsat && translation.keeps_unsat) {
    solution = {Answer::Unsat};
  } else if (answer == Answer::Sat && translation.keeps_sat) {
    const auto values = solver->ask(values_command(query), limits);
    if (!values) {
      return {.reason = solver->trouble};
    }
    solution = read_solution(query, *values);
  } else if (!answer) {
    return {.reason = "the solver said: " + shorten(*reply, 200)};
  }
  idle() = std::move(solver);
  return solution;
}

Solution Z3::solve(const Query& query, Seconds time) {
  if (query.facts.is_false() || std::ranges::all_of(query.goals, &Term::is_false)) {
    return {Answer::Unsat};
  }
  if (auto found = guess(query)) {
    return *std::move(found);
  }
  using Clock = std::chrono::steady_clock;
  const Deadline end = std::min(options_.deadline.value_or(Deadline::max()),
                                Clock::now() + std::chrono::duration_cast<Clock::duration>(time));
  std::map<Encoding, std::optional<Translation>> translations;
  std::vector<Method> methods = methods_for(query);
  Solution last;
  // Each round gives the methods that ran out of time five times as long.
  for (Seconds slice{0.2}; !methods.empty(); slice *= 5) {
    for (const Method method : std::exchange(methods, {})) {
      const Deadline start = Clock::now();
      if (start >= end) {
        return {.reason = std::string(is_out_of_time() ? "the time budget ran out" : timed_out)};
      }
      const auto [known, is_new] = translations.try_emplace(method.encoding);
      auto& translation = known->second;
      translation = is_new ? translate(query, method.encoding) : std::move(translation);
      if (!translation) {
        continue;
      }
      last = attempt(query, *translation, method.commands, std::min<Seconds>(slice, end - start));
      if (last.answer != Answer::Unknown) {
        return last;
      }
      if (Clock::now() >=
          std::min(end, start + std::chrono::duration_cast<Clock::duration>(slice))) {
        methods.push_back(method);
      }
    }
  }
  return last;
}

}  // namespace assay::smt
