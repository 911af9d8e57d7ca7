#include "port/record/workbench.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/error.h"
#include "base/fence.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "process/tool.h"

namespace assay::port {
namespace {

constexpr std::uint64_t most_copied_bytes = std::uint64_t{4} << 30;
constexpr std::size_t most_copied_files = 500'000;

/// What ordinary commands look up, and nothing private.
constexpr std::array system_files{
    "/etc/passwd",         "/etc/group",      "/etc/nsswitch.conf", "/etc/hosts", "/etc/services",
    "/etc/protocols",      "/etc/localtime",  "/etc/terminfo",      "/etc/magic", "/etc/os-release",
    "/etc/debian_version", "/etc/ld.so.conf", "/etc/ld.so.conf.d"};

bool is_cargo_output(const fs::path& folder) {
  return fs::exists(folder / "CACHEDIR.TAG") || fs::exists(folder / ".rustc_info.json");
}

bool is_leftover(const fs::directory_entry& entry) {
  const fs::path name = entry.path().filename();
  if (entry.is_directory()) {
    return name == ".git" || name == "CMakeFiles" || name == "test_binaries" ||
           name == "flow_results" || is_cargo_output(entry) ||
           fs::exists(entry.path() / "c/flows.json") ||
           fs::exists(entry.path() / "rust/flows.json") ||
           name.native().starts_with("assay-scratch-");
  }
  return name == "CMakeCache.txt";
}

bool is_intermediate(const fs::directory_entry& entry) {
  const fs::path name = entry.path().filename();
  return (name == "deps" || name == "build" || name == "incremental" || name == ".fingerprint") &&
         is_cargo_output(entry.path().parent_path().parent_path());
}

/// Times are kept, so that `make` sees what it saw.
void copy_tree(const fs::path& from, const fs::path& to,
               bool (*is_skipped)(const fs::directory_entry&)) {
  std::uint64_t bytes = 0;
  std::size_t files = 0;
  fs::create_directories(to);
  for (fs::recursive_directory_iterator entry(from), end; entry != end; ++entry) {
    throw_if_interrupted();
    const fs::path copy = to / entry->path().lexically_relative(from);
    if (is_skipped(*entry)) {
      entry.disable_recursion_pending();
    } else if (entry->is_symlink()) {
      // A link by an absolute path would lead back to the user's own files.
      const fs::path target = fs::read_symlink(*entry);
      fs::create_symlink(target.is_absolute() && is_within(target, from)
                             ? target.lexically_relative(entry->path().parent_path())
                             : target,
                         copy);
    } else if (entry->is_directory()) {
      fs::create_directory(copy);
    } else if (entry->is_regular_file()) {
      bytes += entry->file_size();
      if (bytes > most_copied_bytes || ++files > most_copied_files) {
        throw Error("{} is past the limit of {} GiB or {} files for a scratch copy", from.string(),
                    most_copied_bytes >> 30, most_copied_files);
      }
      fs::copy_file(*entry, copy);
      fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
      fs::last_write_time(copy, entry->last_write_time());
    }
  }
}

/// Such a folder is no project, whatever lies in it.
bool is_shared(const fs::path& folder) {
  return folder == folder.root_path() || folder == "/tmp" ||
         folder == environment_variable("HOME") || folder == environment_variable("TMPDIR");
}

bool is_project(const fs::path& folder) {
  return !is_shared(folder) &&
         (is_within(folder, fs::current_path()) || fs::exists(folder / ".git") ||
          fs::exists(folder / settings::file_name));
}

fs::path workspace_of(const fs::path& crate) {
  const auto holds_workspace = [](const fs::path& folder) {
    return fs::is_regular_file(folder / "Cargo.toml") &&
           contains(read_file(folder / "Cargo.toml"), "[workspace");
  };
  return find_upwards(crate, holds_workspace).value_or(crate);
}

}  // namespace

fs::path tracer_folder() {
  fs::path folder = fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib";
  if (!fs::exists(folder / "libtracer.so")) {
    throw Error("there is no libtracer.so in {}; it is built with assay", folder.string());
  }
  return folder;
}

std::string read_script(const fs::path& file) {
  return boost::replace_all_copy(std::string(without_byte_order_mark(read_file(file))), "\r\n",
                                 "\n");
}

Workbench::Workbench(const Options& options)
    : options_(options),
      sandbox_(options.settings.sandbox.value_or(process::SandboxKind::Automatic)),
      tree_(scratch_.path() / "tree"),
      readable_(options.settings.readable) {
  const settings::PortSettings& port = options.settings.port;
  for (const fs::path& folder :
       {port.tests.parent_path(), port.c, port.rust.empty() ? "" : workspace_of(port.rust)}) {
    if (!folder.empty()) {
      sources_.push_back(folder);
    }
  }
  origin_ = sources_.front();
  while (!std::ranges::all_of(sources_,
                              [&](const fs::path& one) { return is_within(one, origin_); })) {
    origin_ = origin_.parent_path();
  }
  // A script that lies in tests/ may be run from the folder above.
  if (is_within(origin_, fs::current_path()) && is_project(fs::current_path()) &&
      origin_ != fs::current_path() && origin_ == port.tests.parent_path() &&
      fs::exists(port.program) && !is_within(absolute_path(port.program), origin_)) {
    origin_ = fs::current_path();
  }
  if (is_project(origin_) || (origin_ == fs::current_path().parent_path() && !is_shared(origin_))) {
    sources_ = {origin_};
  }
  std::ranges::sort(sources_);
  sources_.erase(
      std::unique(sources_.begin(), sources_.end(),
                  [](const auto& outer, const auto& inner) { return is_within(inner, outer); }),
      sources_.end());

  limits_.time = process::Seconds(options.settings.timeout.value_or(limits_.time.count()));
  limits_.memory =
      options.settings.memory ? *options.settings.memory * process::mebibyte : limits_.memory;
  limits_.disk = std::uint64_t{64} << 30;
  limits_.processes = 2048;
  readable_.insert(readable_.end(), system_files.begin(), system_files.end());
  readable_.push_back(tracer_folder());
  find_rust();

  const std::string users_path =
      environment_variable("PATH").value_or("") + ":/usr/local/bin:/usr/bin:/bin";
  for (const fs::path folder : split(users_path, ":")) {
    const auto shows = [&](const fs::path& shown) { return is_within(folder, shown); };
    if (folder.is_absolute() &&
        (sandbox_.kind() == process::SandboxKind::None || std::ranges::any_of(readable_, shows) ||
         shows("/usr") || shows("/bin") || shows("/sbin"))) {
      search_path_ += (search_path_.empty() ? "" : ":") + folder.string();
    }
  }
}

/// Cargo sees the crates that are downloaded, and not the user's credentials.
void Workbench::find_rust() {
  const fs::path home = environment_variable("HOME").value_or("/");
  const fs::path cargo_home = environment_variable("CARGO_HOME").value_or(home / ".cargo");
  environment_ = {{"RUSTUP_HOME", environment_variable("RUSTUP_HOME").value_or(home / ".rustup")},
                  {"CARGO_HOME", fresh("cargo")},
                  {"CARGO_NET_OFFLINE", "true"},
                  {"RUSTUP_AUTO_INSTALL", "0"}};
  readable_.emplace_back(environment_["RUSTUP_HOME"]);
  for (const char* part : {"registry", "git", "config.toml"}) {
    if (fs::exists(cargo_home / part)) {
      readable_.push_back(cargo_home / part);
      fs::create_symlink(cargo_home / part, folder() / "cargo" / part);
    }
  }
  for (const std::string name : {"cargo", "rustc", "cc", "clang", "cmake", "make"}) {
    if (const auto tool = process::find_tool(name)) {
      readable_.insert(readable_.end(), tool->readable.begin(), tool->readable.end());
    }
  }
}

fs::path Workbench::mirror(const fs::path& users) const {
  return users == origin_ ? tree_ : tree_ / users.lexically_relative(origin_);
}

std::string Workbench::relocate(std::string script) {
  // Only bubblewrap can give the script a /tmp of its own.
  const bool lacks_tmp = sandbox_.kind() == process::SandboxKind::Landlock;
  std::vector<std::pair<std::string, std::string>> moves;
  moves.reserve(sources_.size() + 1);
  for (const fs::path& source : sources_) {
    moves.emplace_back(source, mirror(source));
  }
  moves.emplace_back("/tmp", lacks_tmp ? folder() / "tmp" : "/tmp");
  const auto is_in_name = [&](std::size_t at) {
    return at < script.size() && (std::isalnum(static_cast<unsigned char>(script[at])) != 0 ||
                                  contains("._", {&script[at], 1}));
  };
  for (std::size_t at = 0; (at = script.find('/', at)) != std::string::npos; ++at) {
    for (const auto& [from, to] : moves) {
      if (script.compare(at, from.size(), from) == 0 && !is_in_name(at - 1) &&
          !is_in_name(at + from.size())) {
        script.replace(at, from.size(), to);
        at += to.size() - 1;
        break;
      }
    }
  }
  return script;
}

void Workbench::copy_sources() {
  fresh("tree");
  for (const fs::path& source : sources_) {
    require_within_fence(source);
    copy_tree(source, mirror(source), is_leftover);
  }
}

process::Scratch Workbench::put_aside() {
  process::Scratch aside;
  if (fs::is_symlink(tree_)) {
    throw Error("the build replaced its own folder by a link");
  }
  fs::rename(tree_, aside.path());
  return aside;
}

void Workbench::bring_back(const process::Scratch& aside, Purpose purpose) {
  const auto nothing = [](const fs::directory_entry&) { return false; };
  copy_tree(aside.path(), fresh("tree"), purpose == Purpose::Running ? is_intermediate : +nothing);
}

process::Outcome Workbench::shell(const fs::path& where, const std::string& commands,
                                  Environment environment, std::optional<process::Seconds> time) {
  const auto bash = process::find_tool("bash");
  if (!bash) {
    throw Error("bash is not installed");
  }
  const fs::path temporary = fresh("tmp");
  environment.insert(environment_.begin(), environment_.end());
  environment.insert(
      {{"PATH", search_path_},
       {"HOME", fresh("home")},
       {"TMPDIR", sandbox_.kind() == process::SandboxKind::Bubblewrap ? "/tmp" : temporary}});
  process::Command command{.program = bash->program,
                           .arguments = {"-c", fmt::format("exec 2>&1; cd {} || exit\n{}",
                                                           shell_quoted(where.native()), commands)},
                           .environment = std::move(environment),
                           .folder = folder(),
                           .readable = readable_,
                           .temporary = temporary,
                           .limits = limits_};
  command.limits.time = time.value_or(limits_.time);
  return sandbox_.run(command);
}

bool Workbench::owns(const fs::path& file) const {
  std::error_code fault;
  return fs::is_regular_file(file, fault) && is_within(fs::canonical(file), folder());
}

std::string Workbench::read(const fs::path& file) const {
  return owns(file) ? read_file(file) : "";
}

void Workbench::make_way(const fs::path& file) const {
  if (!is_within(fs::weakly_canonical(file.parent_path()), folder())) {
    throw Error("{} lies outside the folders that are copied",
                file.lexically_relative(tree_).string());
  }
  fs::create_directories(file.parent_path());
  fs::remove(file);
}

void Workbench::write(const fs::path& file, std::string_view bytes) const {
  make_way(file);
  write_file(file, bytes);
  fs::permissions(file, fs::perms::owner_all, fs::perm_options::add);
}

void Workbench::place(const fs::path& from, const fs::path& to) const {
  const fs::path source = fs::canonical(from);
  if (source != to) {
    make_way(to);
    fs::copy_file(source, to);
  }
}

fs::path Workbench::fresh(const std::string& name) const {
  fs::path made = folder() / name;
  if (fs::exists(fs::symlink_status(made))) {
    // A scratch folder knows how to remove what a script has made unwritable.
    const process::Scratch bin;
    fs::rename(made, bin.path() / "old");
  }
  fs::create_directory(made);
  return made;
}

}  // namespace assay::port
