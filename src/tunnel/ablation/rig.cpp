#include "tunnel/ablation/rig.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/text.h"
#include "lang/source/language.h"
#include "mutate/command_runs.h"

namespace assay::tunnel {
namespace {

constexpr const char* cache_folder = "home/.cache";

/// They choose a toolchain, and hold no secret.
constexpr std::array passed_variables{"PATH",
                                      "CC",
                                      "CXX",
                                      "CFLAGS",
                                      "CXXFLAGS",
                                      "LDFLAGS",
                                      "LD_LIBRARY_PATH",
                                      "RUSTFLAGS",
                                      "RUSTUP_TOOLCHAIN",
                                      "GOFLAGS",
                                      "GOROOT",
                                      "PYENV_VERSION",
                                      "PYTHONPATH",
                                      "NODE_PATH",
                                      "VIRTUAL_ENV",
                                      "CONDA_PREFIX"};

/// Where toolchains keep what they have installed. HOME moves, so these must be spelled out.
constexpr std::array<std::pair<const char*, const char*>, 5> toolchain_homes{
    {{"RUSTUP_HOME", ".rustup"},
     {"CARGO_HOME", ".cargo"},
     {"PYENV_ROOT", ".pyenv"},
     {"GOMODCACHE", "go/pkg/mod"},
     {"PYTHONUSERBASE", ".local"}}};

/// All of it, unless it may hold the user's other files or tokens.
void show_installation(const fs::path& prefix, const fs::path& home,
                       std::vector<fs::path>& readable) {
  const bool is_shared = is_within(home, prefix) || prefix == prefix.root_path() ||
                         prefix.filename() == ".local" || fs::exists(prefix / "credentials.toml") ||
                         prefix.filename() == ".cargo" || prefix == fs::temp_directory_path();
  if (!is_shared) {
    readable.push_back(prefix);
    return;
  }
  for (const char* part :
       {"bin", "lib", "libexec", "registry", "git/db", "git/checkouts", "config.toml"}) {
    readable.push_back(prefix / part);
  }
}

}  // namespace

Rig::Rig(const fs::path& project, const settings::Settings& settings,
         const AblationOptions& options)
    : project_(project),
      command_(options.command),
      tree_(project),
      sandbox_(settings.sandbox.value_or(process::SandboxKind::Automatic)),
      limits_(mutate::baseline_limits(settings)),
      environment_{{"NO_COLOR", "1"}, {"CARGO_NET_OFFLINE", "true"}, {"GOPROXY", "off"}},
      readable_(settings.readable) {
  limits_.time = process::Seconds(settings.timeout.value_or(limits_.time.count()));
  std::vector<std::string> wanted(passed_variables.begin(), passed_variables.end());
  std::ranges::copy(options.environment, std::back_inserter(wanted));
  for (const std::string& setting : wanted) {
    if (const std::size_t equals = setting.find('='); equals != std::string::npos) {
      environment_[setting.substr(0, equals)] = setting.substr(equals + 1);
    } else if (const auto value = environment_variable(setting.c_str())) {
      environment_[setting] = *value;
    }
  }
  const fs::path home = environment_variable("HOME").value_or("/");
  for (const auto& [variable, usual] : toolchain_homes) {
    std::error_code absent;
    if (const fs::path folder = environment_variable(variable).value_or(home / usual);
        fs::exists(folder, absent)) {
      environment_.try_emplace(variable, folder);
      show_installation(folder, home, readable_);
    }
  }
  const std::string search_path = environment_variable("PATH").value_or("");
  for (const fs::path folder : split(search_path, ":")) {
    if (std::error_code absent;
        folder.is_absolute() && fs::exists(folder, absent) && !is_within(folder, project)) {
      readable_.push_back(folder);
      if (source::is_among(folder.filename().native(), {"bin", ".bin", "shims"})) {
        show_installation(folder.parent_path(), home, readable_);
      }
    }
  }
  readable_.insert(readable_.end(),
                   {"/etc/passwd", "/etc/group", "/etc/hosts", "/etc/ssl/openssl.cnf"});
  std::ranges::copy(tree_.linked(), std::back_inserter(readable_));
}

std::string Rig::description() const {
  return fmt::format("{} {}", fmt::join(command_, " "), environment_);
}

/// A path into the project must lead into the copy, or no edit would be seen.
std::string Rig::script_for(const fs::path& copy) const {
  std::vector<std::string> words = command_;
  for (std::string& word : words) {
    if (words.size() == 1) {
      boost::replace_all(word, project_.native() + '/', copy.native() + '/');
    } else {
      word = word == project_
                 ? copy.native()
                 : boost::replace_all_copy(word, project_.native() + '/', copy.native() + '/');
      word = shell_quoted(word);
    }
  }
  return fmt::format("cd {} || exit 126\n{}", shell_quoted(copy.native()), fmt::join(words, " "));
}

process::Outcome Rig::run_in(const fs::path& scratch, unsigned trial, const Edit* edit) {
  const fs::path copy = scratch / "copy" / project_.filename();
  tree_.make(copy);
  if (edit != nullptr) {
    const fs::path file = copy / edit->file.lexically_relative(project_);
    const fs::perms permissions = fs::status(edit->file).permissions();
    fs::remove(file);
    write_file(file, edit->text);
    fs::permissions(file, permissions);
  }
  auto environment = environment_;
  for (const char* variable : {"PYTHONPATH", "NODE_PATH"}) {
    if (environment.contains(variable)) {
      boost::replace_all(environment[variable], project_.native(), copy.native());
    }
  }
  for (const auto& [variable, folder] : {std::pair("HOME", "home"), {"TMPDIR", "tmp"}}) {
    fs::create_directories(scratch / folder);
    environment[variable] = scratch / folder;
  }
  environment["ASSAY_TRIAL"] = std::to_string(trial);
  return sandbox_.run({.program = "/bin/sh",
                       .arguments = {"-c", script_for(copy)},
                       .environment = std::move(environment),
                       .folder = scratch,
                       .readable = readable_,
                       .limits = limits_});
}

process::Outcome Rig::warm_up() { return run_in(first_.path(), 1, nullptr); }

process::Outcome Rig::run(unsigned trial, const Edit* edit) {
  const process::Scratch scratch;
  // The command could have left a link here, to have assay copy what the sandbox hides.
  if (const fs::path cache = fs::canonical(first_.path()) / cache_folder;
      fs::is_directory(cache) && fs::canonical(cache) == cache) {
    std::error_code only_slower;
    fs::create_directory(scratch.path() / "home");
    fs::copy(cache, scratch.path() / cache_folder,
             fs::copy_options::recursive | fs::copy_options::skip_symlinks, only_slower);
  }
  return run_in(scratch.path(), trial, edit);
}

}  // namespace assay::tunnel
