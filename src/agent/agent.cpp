#include "agent/agent.h"

#include <re2/re2.h>
#include <sys/mman.h>
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "process/sandbox.h"
#include "process/scratch.h"
#include "process/tool.h"

namespace assay::agent {
namespace {

using Json = nlohmann::json;

constexpr double default_seconds = 180;
constexpr unsigned default_calls = 60;
constexpr unsigned attempts = 3;
constexpr int most_tokens = 8192;
constexpr std::size_t longest_fault = 300;

/// It lives in memory, so that a key is on no disk and no command line.
class Input {
 public:
  explicit Input(std::string_view bytes) : file_(memfd_create("assay", MFD_CLOEXEC)) {
    if (!file_ || !write_all(file_.get(), bytes)) {
      throw Error("cannot hold the agent's input: {}", system_error_text());
    }
  }
  fs::path path() const { return fmt::format("/proc/self/fd/{}", file_.get()); }

 private:
  Descriptor file_;
};

/// The user has named the program, so it is not confined.
process::Outcome run_unconfined(process::Command command, std::string_view input) {
  const Input held(input);
  command.input = held.path();
  command.environment = whole_environment();
  return process::Sandbox(process::SandboxKind::None).run(command);
}

std::string url_of(std::string_view endpoint, Api api) {
  const std::string_view verb = api == Api::Anthropic ? "/messages" : "/chat/completions";
  const std::size_t query = std::min(endpoint.find('?'), endpoint.size());
  std::string url(endpoint.substr(0, query));
  url.erase(url.find_last_not_of('/') + 1);
  if (!url.ends_with(verb)) {
    (url += std::ranges::count(url, '/') == 2 ? "/v1" : "") += verb;
  }
  return url += endpoint.substr(query);
}

std::string text_in(const Json& reply, Api api) {
  if (api == Api::OpenAi) {
    return reply.at("choices").at(0).at("message").at("content");
  }
  std::string text;
  for (const Json& block : reply.at("content")) {
    text += block.value("text", "");
  }
  return text;
}

std::string dumped(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Agent::Agent(Options options)
    : options_(std::move(options)),
      limits_{.time = process::Seconds(options_.seconds.value_or(default_seconds)),
              .disk = process::no_disk_limit,
              .processes = 4096},
      most_calls_(options_.most_calls.value_or(default_calls)) {
  if (!options_.transcripts.empty()) {
    fs::create_directories(options_.transcripts);
  }
  if (options_.endpoint.empty()) {
    return;
  }
  if (!RE2::FullMatch(options_.endpoint, R"(https?://[^\s/"\\]+[^\s"\\]*)")) {
    throw Error("--endpoint must be an address that starts with https:// or http://");
  }
  const bool looks_anthropic =
      contains(options_.endpoint, "anthropic") || options_.endpoint.ends_with("/messages");
  api_ = options_.api.value_or(looks_anthropic ? Api::Anthropic : Api::OpenAi);
  url_ = url_of(options_.endpoint, api_);
  const char* variable = api_ == Api::Anthropic ? "ANTHROPIC_API_KEY" : "OPENAI_API_KEY";
  key_ = trim(environment_variable(variable).value_or(""));
  if (!RE2::FullMatch(key_, R"([!#-\[\]-~]*)")) {
    throw Error("{} holds a character that no key has", variable);
  }
  if (!key_.empty() &&
      !RE2::PartialMatch(url_, R"(^(https://|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?/))")) {
    throw Error("will not send {} unencrypted to another machine; use https, or unset it",
                variable);
  }
  const auto curl = process::find_tool("curl");
  if (!curl) {
    throw Error("--endpoint needs curl. To install it: apt install curl");
  }
  curl_ = curl->program;
}

Answer Agent::ask(std::string_view purpose, const std::string& prompt) {
  Answer answer{.fault = fmt::format("the cap of {} is reached", count_of(most_calls_, "call"))};
  for (unsigned attempt = 0; attempt < attempts && has_calls_left(); ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(500) * attempt * attempt);
    throw_if_interrupted();
    ++calls_;
    answer = url_.empty() ? run_command(prompt) : call_endpoint(prompt);
    if (answer.fault.empty() && trim(answer.text).empty()) {
      answer.fault = "the answer is empty";
    }
    answer.text = without_key(std::move(answer.text));
    answer.fault = shorten(without_key(std::move(answer.fault)), longest_fault);
    save(purpose, prompt, answer);
    if (!answer.is_worth_retrying) {
      break;
    }
  }
  return answer;
}

Answer Agent::run_command(const std::string& prompt) const {
  process::Outcome outcome = run_unconfined({.program = "/bin/sh",
                                             .arguments = {"-c", options_.command},
                                             .folder = fs::current_path(),
                                             .limits = limits_},
                                            prompt);
  if (outcome.succeeded()) {
    return {std::move(outcome.out)};
  }
  return {.fault = std::string(
              trim(fmt::format("the command {}\n{}", describe(outcome, limits_), outcome.err)))};
}

Answer Agent::call_endpoint(const std::string& prompt) const {
  Json request{{"model", options_.model}, {"messages", {{{"role", "user"}, {"content", prompt}}}}};
  std::string settings =
      fmt::format("url = \"{}\"\nheader = \"content-type: application/json\"\n", url_);
  if (api_ == Api::Anthropic) {
    request["max_tokens"] = most_tokens;
    settings += "header = \"anthropic-version: 2023-06-01\"\n";
  }
  if (!key_.empty()) {
    settings += fmt::format("header = \"{} {}\"\n",
                            api_ == Api::Anthropic ? "x-api-key:" : "authorization: Bearer", key_);
  }
  const process::Scratch scratch;
  write_file(scratch.path() / "request.json", dumped(request));
  const process::Outcome outcome = run_unconfined(
      {.program = curl_,
       .arguments = {"--disable", "--silent", "--show-error", "--globoff", "--config", "-",
                     "--noproxy",
                     "localhost,127.0.0.1,::1," +
                         environment_variable("no_proxy")
                             .value_or(environment_variable("NO_PROXY").value_or("")),
                     "--header", "Expect:", "--data-binary", "@request.json", "--write-out",
                     "\n%{http_code}"},
       .folder = scratch.path(),
       .limits = limits_},
      settings);
  if (!outcome.succeeded()) {
    return {.fault = outcome.exited() ? std::string(trim(outcome.err))
                                      : "the request " + describe(outcome, limits_),
            .is_worth_retrying = true};
  }
  const std::size_t end = outcome.out.rfind('\n');
  const std::string_view body = std::string_view(outcome.out).substr(0, end);
  const long long status = parse_integer(std::string_view(outcome.out).substr(end + 1)).value_or(0);
  if (status != 200) {
    return {.fault = fmt::format("the endpoint gave status {}: {}", status, trim(body)),
            .is_worth_retrying = status == 408 || status == 429 || status >= 500};
  }
  try {
    return {text_in(Json::parse(body), api_)};
  } catch (const Json::exception&) {
    return {.fault = fmt::format("the endpoint's reply holds no answer: {}", trim(body))};
  }
}

std::string Agent::without_key(std::string text) const {
  // A shorter one is a placeholder for a local server, and may be a word of the answer.
  constexpr std::size_t shortest_key = 8;
  if (key_.size() >= shortest_key) {
    boost::replace_all(text, key_, "[key]");
  }
  return text;
}

void Agent::save(std::string_view purpose, const std::string& prompt, const Answer& answer) const {
  if (options_.transcripts.empty()) {
    return;
  }
  fs::path file;
  for (unsigned number = calls_; file.empty() || fs::exists(file); ++number) {
    file = options_.transcripts / fmt::format("{:03}-{}.json", number, purpose);
  }
  replace_file(file, dumped({{"version", 1},
                             {"model", options_.model},
                             {"prompt", without_key(prompt)},
                             {"answer", answer.text},
                             {"fault", answer.fault}},
                            1));
}

}  // namespace assay::agent
