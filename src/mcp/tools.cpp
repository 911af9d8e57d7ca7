#include "mcp/tools.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "verify/discovery.h"

namespace assay::mcp {
namespace {

using nlohmann::json;

enum class Type : std::uint8_t { Path, PathMap, Text, TextMap, Inline, Number, Integer, Flag };

struct Parameter {
  Type type = Type::Text;
  /// Empty for one that goes by its position, or that only the caller uses.
  std::string_view flag;
  std::string_view description;
  std::vector<std::string_view> choices;
};

const std::map<std::string_view, Parameter>& parameters() {
  using enum Type;
  static const std::map<std::string_view, Parameter> table{
      {"path", {Path, "", "A file or folder (default: the whole project)"}},
      {"traces", {Path, "", "A folder of traces, to follow values round their loops"}},
      {"content", {Inline, "", "A proof's text, to check instead of a path"}},
      {"monitors", {Inline, "--candidates", "P `spec` monitors that you propose, as text"}},
      {"max_findings", {Integer, "", "How many findings to return (default: 10)"}},
      {"against", {Text, "--against", "What should notice the faults", {"tests", "specs"}}},
      {"baseline", {Path, "--baseline", "Findings to accept"}},
      {"budget", {Number, "--budget", "Seconds for the whole job"}},
      {"c", {Path, "--c", "The C original's folder"}},
      {"candidates", {Path, "--candidates", "A file of P monitors to check"}},
      {"challenge", {Path, "--challenge", "Coq or Lean statements that must be proved"}},
      {"cross_check", {Flag, "--cross-check", "Ask every installed solver or kernel"}},
      {"dependencies", {PathMap, "--dep", "A folder for each Move dependency, by name"}},
      {"explain", {Flag, "--explain", "Find an input that tells each Move survivor apart"}},
      {"filter", {Text, "--filter", "Only the tests whose name holds this"}},
      {"max_steps", {Integer, "--max-steps", "Steps for each test or schedule"}},
      {"min_score", {Number, "--min-score", "Fail below this mutation score"}},
      {"min_trust", {Integer, "--min-trust", "Fail a proof with less trust, 1 to 5"}},
      {"named_addresses", {TextMap, "--named-addresses", "Move addresses, by name"}},
      {"program", {Text, "--program", "The binary, as the test script calls it"}},
      {"prover", {Text, "--prover", "A language or tool, such as coq, lean or z3"}},
      {"rust", {Path, "--rust", "The port's folder"}},
      {"schedules", {Integer, "--schedules", "Schedules of a P model to explore"}},
      {"seed", {Integer, "--seed", "For random choices"}},
      {"since", {Text, "--since", "A git revision; only what has changed since then"}},
      {"strategy", {Text, "--strategy", "How a P model's schedules are chosen"}},
      {"suggest", {Flag, "--suggest", "Look for tactics that close the holes"}},
      {"tests", {Path, "--tests", "The test script"}},
      {"timeout", {Number, "--timeout", "Seconds for each file or test"}}};
  return table;
}

struct Tool {
  std::string_view name;
  std::string_view description;
  /// Those that go by position come first.
  std::vector<std::string_view> parameters;
};

const std::vector<Tool>& tools() {
  static const std::vector<Tool> table{
      {"audit",
       "Find all proofs, Move packages, P models and source graphs, and say what each is worth.",
       {"path", "budget", "since", "baseline", "min_trust", "min_score", "cross_check",
        "dependencies", "named_addresses", "schedules", "seed", "timeout", "max_findings"}},
      {"verify",
       "Is this proof, or Move spec, really proved? Gives holes, axioms, open goals and trust.",
       {"path", "content", "prover", "challenge", "suggest", "cross_check", "min_trust",
        "dependencies", "named_addresses", "timeout", "max_findings"}},
      {"test",
       "Run a Move package's tests, or model-check a P project.",
       {"path", "filter", "schedules", "strategy", "max_steps", "dependencies", "named_addresses",
        "seed", "timeout", "max_findings"}},
      {"mutate",
       "Would the tests, specs, monitors or theorems notice a fault? Gives those that they miss.",
       {"path", "against", "since", "explain", "min_score", "filter", "schedules", "dependencies",
        "named_addresses", "seed", "timeout", "max_findings"}},
      {"mine",
       "Find and rank a P model's invariants, or check and rank those that you propose.",
       {"path", "monitors", "candidates", "filter", "schedules", "seed", "timeout",
        "max_findings"}},
      {"port",
       "Run a test script on a C program and its Rust port, and name the functions that differ.",
       {"c", "rust", "tests", "program", "timeout", "max_findings"}},
      {"tunnel",
       "Find a codebase's import cycles and the edges to cut or, given traces, its drifting loops.",
       {"path", "traces", "max_findings"}},
      {"doctor", "Which provers are installed, and how to get the rest.", {"max_findings"}}};
  return table;
}

json schema_of(const Parameter& parameter) {
  constexpr std::array names{"string", "object", "string",  "object",
                             "string", "number", "integer", "boolean"};
  json schema{{"type", names.at(static_cast<std::size_t>(parameter.type))},
              {"description", parameter.description}};
  if (schema.at("type") == "object") {
    schema["additionalProperties"] = {{"type", "string"}};
  }
  if (!parameter.choices.empty()) {
    schema["enum"] = parameter.choices;
  }
  return schema;
}

bool fits(const json& value, const std::string& type) {
  if (type == "object") {
    return value.is_object() && std::ranges::all_of(value, &json::is_string);
  }
  return type == "integer" ? value.is_number_unsigned() : type == value.type_name();
}

class CommandLine {
 public:
  CommandLine(const json& arguments, const std::optional<fs::path>& confines,
              const fs::path& scratch)
      : arguments_(arguments), confines_(confines), scratch_(scratch) {}

  std::vector<std::string> words_for(const Tool& tool) {
    for (const auto& [name, value] : arguments_.items()) {
      if (std::ranges::count(tool.parameters, name) == 0) {
        throw Error("{} has no argument `{}`; it has {}", tool.name, shorten(name, 100),
                    fmt::join(tool.parameters, ", "));
      }
      const std::string type = schema_of(parameters().at(name)).at("type");
      if (!fits(value, type)) {
        throw Error("`{}` must be of type {}", name, type);
      }
    }
    if (arguments_.contains("content") && arguments_.contains("path")) {
      throw Error("give `content` or `path`, not both");
    }
    words_ = {std::string(tool.name)};
    if (tool.name == "port" || tool.name == "tunnel") {
      words_.emplace_back(tool.name == "port"             ? "check"
                          : arguments_.contains("traces") ? "dynamic"
                                                          : "static");
    }
    words_.emplace_back("--json");
    if (tool.name == "tunnel") {
      words_.emplace_back("--fail-on=error");
    }
    for (const std::string_view name : tool.parameters) {
      if (const auto value = arguments_.find(name); value != arguments_.end()) {
        add(name, parameters().at(name), *value);
      }
    }
    return std::move(words_);
  }

 private:
  void add(std::string_view name, const Parameter& parameter, const json& value) {
    const auto add_word = [&](const std::string& text) {
      if (text.empty() || contains(text, {"\0", 1})) {
        throw Error("`{}` must not be empty, nor hold a NUL", name);
      }
      // With `=`, no value can be taken for a flag. Paths are absolute, so neither can they.
      words_.push_back(parameter.flag.empty() ? text : fmt::format("{}={}", parameter.flag, text));
    };
    if (value.is_object()) {
      for (const auto& [key, inner] : value.items()) {
        if (contains(key, "=")) {
          throw Error("no name in `{}` can hold `=`", name);
        }
        add_word(key + '=' +
                 (parameter.type == Type::PathMap ? path_of(inner) : inner.get<std::string>()));
      }
    } else if (parameter.type == Type::Inline) {
      add_word(save(name, value));
    } else if (value.is_string()) {
      add_word(parameter.type == Type::Path ? path_of(value) : value.get<std::string>());
    } else if (value.is_number() && !parameter.flag.empty()) {
      add_word(value.dump());
    } else if (value == true) {
      words_.emplace_back(parameter.flag);
    }
  }

  std::string path_of(const std::string& given) const {
    std::error_code fault;
    // The path that is checked is the one that is used: `absent/../link` comes to name a link.
    const fs::path path = absolute_path(given.empty() ? "." : given);
    const fs::path real = fs::weakly_canonical(path, fault);
    if (confines_ && (fault || !is_within(real, *confines_))) {
      throw Error("{} lies outside {}, to which this server is confined", given,
                  confines_->string());
    }
    return path;
  }

  std::string save(std::string_view name, const std::string& text) const {
    fs::path file = scratch_ / "monitors.p";
    if (name == "content") {
      const std::string prover = arguments_.value("prover", "");
      const verify::Language* language =
          prover.empty() ? verify::guess_language(text) : verify::find_prover(prover).language;
      if (language == nullptr) {
        throw Error("cannot tell the language of `content`; name its `prover`");
      }
      file = scratch_ / fmt::format("{}{}", verify::standard_input_stem, language->extensions[0]);
    }
    write_file(file, text);
    return file;
  }

  const json& arguments_;
  const std::optional<fs::path>& confines_;
  const fs::path& scratch_;
  std::vector<std::string> words_;
};

}  // namespace

json list_tools() {
  json listed = json::array();
  for (const Tool& tool : tools()) {
    json properties = json::object();
    for (const std::string_view name : tool.parameters) {
      properties[std::string(name)] = schema_of(parameters().at(name));
    }
    listed.push_back(
        {{"name", tool.name},
         {"description", tool.description},
         {"inputSchema",
          {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}}},
         {"annotations", {{"readOnlyHint", true}}}});
  }
  return listed;
}

bool is_tool(std::string_view name) { return std::ranges::count(tools(), name, &Tool::name) > 0; }

std::vector<std::string> command_for(std::string_view tool, const json& arguments,
                                     const std::optional<fs::path>& confines,
                                     const fs::path& scratch) {
  const auto found = std::ranges::find(tools(), tool, &Tool::name);
  if (found == tools().end()) {
    throw Error("there is no call `{}`; there are {}", shorten(tool, 100),
                fmt::join(tools() | std::views::transform(&Tool::name), ", "));
  }
  if (!arguments.is_object()) {
    throw Error("the arguments must be a JSON object");
  }
  return CommandLine(arguments, confines, scratch).words_for(*found);
}

}  // namespace assay::mcp
