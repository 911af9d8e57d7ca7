#include "support/assay.h"

#include "base/error.h"
#include "process/sandbox.h"
#include "process/tool.h"

namespace assay::test {
namespace {

const Json& find_by(const Json& list, const char* field, std::string_view value) {
  for (const Json& item : list) {
    if (item.at(field) == value) {
      return item;
    }
  }
  throw Error("no {} \"{}\" in {}", field, value, list.dump());
}

/// A sanitizer ends assay with status 1, or ends only a worker, and a test could take either for a
/// result. So the reports go to files, and any of them fails the test.
class SanitizerReports : public ::testing::Environment {
 public:
  std::string options() {
    const std::scoped_lock lock(mutex_);
    if (!folder_) {
      folder_.emplace();
    }
    return fmt::format("log_path={}/report", folder_->path().string());
  }

  void TearDown() override {
    for (const fs::path& report :
         folder_ ? fs::directory_iterator(folder_->path()) : fs::directory_iterator()) {
      // The leak check also remarks on a signal that comes while it runs.
      EXPECT_THAT(read_file(report), Not(::testing::ContainsRegex("Sanitizer:|runtime error")));
    }
    folder_.reset();
  }

 private:
  std::mutex mutex_;
  std::optional<process::Scratch> folder_;
};

auto* const sanitizer_reports =
    static_cast<SanitizerReports*>(::testing::AddGlobalTestEnvironment(new SanitizerReports));

}  // namespace

bool is_installed(std::string_view program) { return process::find_tool(program).has_value(); }

bool tools_are_required() {
  return environment_variable("CI") || environment_variable("ASSAY_TEST_FULL");
}

fs::path program() { return ASSAY_PROGRAM; }

fs::path source_root() { return ASSAY_SOURCE; }

const Json& Reply::verify_job() const {
  if (!json.is_object()) {
    throw Error("assay gave status {} and no JSON: {}{}", status, out, err);
  }
  return json.contains("jobs") ? find_by(json.at("jobs"), "job", "verify") : json;
}

std::string Reply::verdict() const { return verify_job().at("verdict"); }

const Json& Reply::file(std::string_view path) const {
  return find_by(verify_job().at("results"), "path", path);
}

const Json& Reply::claim(std::string_view name) const {
  for (const Json& result : verify_job().at("results")) {
    for (const Json& one : result.at("claims")) {
      if (one.at("name") == name) {
        return one;
      }
    }
  }
  throw Error("no claim {} in {}", name, out);
}

const Json& Reply::finding(std::string_view rule) const {
  return find_by(json.at("findings"), "rule", rule);
}

std::vector<std::string> Reply::claim_names() const {
  std::vector<std::string> names;
  for (const Json& result : verify_job().at("results")) {
    for (const Json& one : result.at("claims")) {
      names.push_back(one.at("name"));
    }
  }
  return names;
}

std::vector<std::string> Reply::fresh_files() const {
  std::vector<std::string> paths;
  for (const Json& result : verify_job().at("results")) {
    if (!result.at("cached").get<bool>()) {
      paths.push_back(result.at("path"));
    }
  }
  return paths;
}

std::vector<std::string> Reply::chain(std::string_view claim_name) const {
  std::vector<std::string> links;
  for (const Json& assumption : claim(claim_name).at("assumptions")) {
    for (const Json& link : assumption.at("chain")) {
      links.push_back(fmt::format("{} {}:{}", link.value("name", ""), link.value("file", ""),
                                  link.value("line", 0)));
    }
    if (!links.empty()) {
      break;
    }
  }
  return links;
}

Workspace::Workspace() : folder_(scratch_.path() / "work") {
  for (const char* folder : {"work", "tmp", "config", "cache/assay"}) {
    fs::create_directories(outside() / folder);
  }
  // Prover-side helpers take seconds to build, so all tests share them.
  const fs::path helpers = program().parent_path().parent_path() / "test-helpers";
  fs::create_directories(helpers);
  fs::create_directory_symlink(helpers, outside() / "cache/assay/helpers");
  environment_ = {{"XDG_CACHE_HOME", outside() / "cache"},
                  {"XDG_CONFIG_HOME", outside() / "config"},
                  {"TMPDIR", outside() / "tmp"},
                  {"HOME", outside()},
                  {"PATH", environment_variable("PATH").value_or("")},
                  {"ASSAY", program()}};
  for (const char* sanitizer : {"ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    set(sanitizer, sanitizer_reports->options());
  }
  // Where Lean comes through elan, its toolchains lie in the real home.
  set("ELAN_HOME", environment_variable("ELAN_HOME")
                       .value_or(environment_variable("HOME").value_or("") + "/.elan"));
}

void Workspace::write(const fs::path& file, std::string_view bytes) const {
  write_file(folder_ / file, bytes);
}

void Workspace::keep_only_tools(std::initializer_list<std::string_view> names) {
  fs::create_directory(outside() / "bin");
  for (const std::string_view name : names) {
    if (const auto tool = process::find_tool(name)) {
      fs::create_symlink(tool->program, outside() / "bin" / name);
    }
  }
  set("PATH", outside() / "bin");
}

Reply Workspace::execute(const fs::path& executable, const std::vector<std::string>& arguments,
                         std::string_view input) const {
  write_file(outside() / "input", input);
  process::Outcome outcome = process::Sandbox(process::SandboxKind::None)
                                 .run({.program = executable,
                                       .arguments = arguments,
                                       .environment = environment_,
                                       .folder = folder_,
                                       .input = outside() / "input",
                                       .limits = {.time = process::Seconds(550),
                                                  .memory = 16384 * process::mebibyte,
                                                  .output = 256 * process::mebibyte,
                                                  .disk = process::no_disk_limit,
                                                  .processes = 4096}});
  Json json = Json::parse(outcome.out, nullptr, false);
  return {outcome.exited() ? outcome.code : -1, std::move(outcome.out), std::move(outcome.err),
          std::move(json)};
}

Reply Workspace::run(const std::vector<std::string>& arguments, std::string_view input) const {
  return execute(program(), arguments, input);
}

Reply Workspace::verify(std::vector<std::string> arguments, std::string_view input) const {
  arguments.insert(arguments.begin(), {"verify", "--json"});
  return run(arguments, input);
}

Reply Workspace::shell(const std::string& script) const {
  return execute("/bin/bash", {"-c", script}, {});
}

}  // namespace assay::test
