#include "verify/context.h"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "process/overhearing.h"
#include "verify/languages.h"
#include "verify/warm.h"

namespace assay::verify {

Context::Context(const Options& options)
    : options_(options),
      own_warm_(options.warm == nullptr ? std::make_unique<WarmProvers>(options) : nullptr),
      warm_(options.warm == nullptr ? *own_warm_ : *options.warm),
      sandbox_(warm_.sandbox()),
      workers_(options.jobs),
      store_(warm_.store()) {
  store_.forget_fingerprints();
}

Context::~Context() = default;

process::Tool Context::require_tool(std::initializer_list<std::string_view> names) const {
  std::vector<std::string_view> wanted(names);
  if (std::ranges::count(wanted, options_.prover) > 0) {
    wanted = {options_.prover};
  }
  for (const std::string_view name : wanted) {
    if (auto tool = process::find_tool(name)) {
      return *std::move(tool);
    }
  }
  throw Error("{} is not installed, or not on PATH. To install it: {}", fmt::join(wanted, " or "),
              how_to_install(wanted.front()));
}

process::Command Context::command(const process::Tool& tool, std::vector<std::string> arguments,
                                  const fs::path& folder) const {
  process::Command command{.program = tool.program,
                           .arguments = std::move(arguments),
                           .folder = folder,
                           .readable = tool.readable,
                           .limits = options_.limits};
  command.readable.insert(command.readable.end(), options_.readable.begin(),
                          options_.readable.end());
  return command;
}

Digest Context::fingerprint(const fs::path& file) {
  Digest digest = store_.fingerprint(file);
  const std::scoped_lock lock(mutex_);
  fingerprinted_.insert(file);
  return digest;
}

std::set<fs::path> Context::take_fingerprinted() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(fingerprinted_, {});
}

const Digest& Context::own_fingerprint() {
  return own_fingerprint_.get([&] { return fingerprint("/proc/self/exe"); });
}

Lazy<std::string>& Context::fact(const Digest& name) {
  const std::scoped_lock lock(mutex_);
  return facts_[name];
}

std::string Context::remember(std::string_view key, const std::function<std::string()>& learn) {
  const Digest entry = digest_parts({"fact", own_fingerprint(), key});
  const process::Overhearing::Aside aside;
  return fact(entry).get([&] {
    if (!options_.use_cache && options_.warm == nullptr) {
      return learn();
    }
    std::optional<std::string> known = store_.get(entry);
    if (!known) {
      known = learn();
      store_.put(entry, *known);
    }
    return *known;
  });
}

process::Outcome Context::ask(const process::Tool& tool,
                              const std::vector<std::string>& arguments) {
  const process::Scratch scratch;
  process::Command question = command(tool, arguments, scratch.path());
  question.limits = {};
  return sandbox_.run(question);
}

std::string Context::ask_once(const process::Tool& tool,
                              const std::vector<std::string>& arguments) {
  const std::string question =
      fmt::format("{} {}", tool.program.string(), fmt::join(arguments, " "));
  return remember(digest_parts({fingerprint(tool.program), question}), [&] {
    const process::Outcome outcome = ask(tool, arguments);
    if (!outcome.succeeded()) {
      throw Error("`{}` {}\n{}", question, describe(outcome, {}), shorten(trim(outcome.err), 1000));
    }
    return outcome.out;
  });
}

std::string Context::version(const process::Tool& tool) {
  return remember(digest_parts({"version", tool.name, fingerprint(tool.program)}), [&] {
    // Some builds of CaDiCaL are named for a SAT competition, sc2021, and PicoSAT's count up.
    static const RE2 number(R"((\d+\.\d+(?:\.\d+)*|^sc\d+|^\d+(?m:$)))");
    const ProverTool* known = find_prover_tool(tool.name);
    const std::string_view flag = known != nullptr ? known->version_flag : "--version";
    const process::Outcome outcome =
        ask(tool, flag.empty() ? std::vector<std::string>() : std::vector{std::string(flag)});
    // What the loader and the shell exit with when a library or program is not there.
    constexpr int status_not_found = 127;
    if (outcome.exited() && outcome.code == status_not_found) {
      throw Error("{} does not start: {}", tool.program.string(), shorten(trim(outcome.err), 1000));
    }
    if (!outcome.exited()) {
      throw Error("{} {}{}", tool.program.string(), describe(outcome, {}),
                  sandbox().kind() == process::SandboxKind::Landlock
                      ? " under Landlock; it may need bubblewrap"
                      : "");
    }
    // ACL2 first gives the version of its Lisp.
    const std::string said = outcome.out.substr(
        contains(outcome.out, "ACL2 Version") ? outcome.out.find("ACL2 Version") : 0);
    std::string version;
    return RE2::PartialMatch(said, number, &version) ? tool.name + " " + version : tool.name;
  });
}

}  // namespace assay::verify
