// A language model, as a command or an endpoint: a prompt goes in and an answer comes out.
#pragma once

#include <optional>
#include <string>

#include "process/command.h"

namespace assay::agent {

enum class Api : std::uint8_t { OpenAi, Anthropic };

struct Options {
  /// For the shell. It reads the prompt, and prints the answer.
  std::string command;
  std::string endpoint;
  /// By default, as the endpoint's address suggests.
  std::optional<Api> api;
  std::string model;
  /// For each attempt.
  std::optional<double> seconds;
  /// Retries count.
  std::optional<unsigned> most_calls;
  /// Where each prompt and answer is saved; empty for nowhere.
  fs::path transcripts;

  bool names_agent() const { return !command.empty() || !endpoint.empty(); }
};

struct Answer {
  std::string text;
  /// Why there is none; empty if there is.
  std::string fault;
  bool is_worth_retrying = false;
};

class Agent {
 public:
  /// Throws if the options cannot work.
  explicit Agent(Options options);

  bool has_calls_left() const { return calls_ < most_calls_; }
  unsigned calls() const { return calls_; }
  /// `purpose` names the transcript.
  Answer ask(std::string_view purpose, const std::string& prompt);

 private:
  Answer run_command(const std::string& prompt) const;
  Answer call_endpoint(const std::string& prompt) const;
  std::string without_key(std::string text) const;
  void save(std::string_view purpose, const std::string& prompt, const Answer& answer) const;

  Options options_;
  Api api_ = Api::OpenAi;
  std::string url_;
  std::string key_;
  fs::path curl_;
  process::Limits limits_;
  unsigned most_calls_;
  unsigned calls_ = 0;
};

}  // namespace assay::agent
