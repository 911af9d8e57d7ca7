#include "verify/lean/toolchain.h"

#include <re2/re2.h>
#include <toml++/toml.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "verify/runtime_files.h"

namespace assay::verify::lean {
namespace {

constexpr std::string_view toolchain_file = "lean-toolchain";

fs::path elan_home() {
  return environment_variable("ELAN_HOME")
      .value_or(environment_variable("HOME").value_or("/") + "/.elan");
}

/// elan installs itself under the name of each tool, by link or by copy.
bool is_elan_proxy(const process::Tool& tool) {
  std::error_code absent;
  const std::string name = tool.program.filename();
  return name.starts_with("elan") ||
         fs::file_size(tool.program) == fs::file_size(tool.program.parent_path() / "elan", absent);
}

/// Spells out what elan lets one abbreviate: "4.9.0" is "leanprover/lean4:v4.9.0".
std::string full_name(const std::string& name) {
  const std::size_t colon = name.find(':');
  std::string origin = colon == std::string::npos ? "leanprover/lean4" : name.substr(0, colon);
  const std::string release = colon == std::string::npos ? name : name.substr(colon + 1);
  if (release.starts_with("nightly-") && !origin.ends_with("-nightly")) {
    origin += "-nightly";
  }
  return fmt::format("{}:{}{}", origin, RE2::PartialMatch(release, R"(^\d)") ? "v" : "", release);
}

std::optional<process::Tool> installed_by_elan(const std::string& name) {
  for (std::string folder : {name, full_name(name)}) {
    RE2::GlobalReplace(&folder, "/", "--");
    RE2::GlobalReplace(&folder, ":", "---");
    const fs::path program = elan_home() / "toolchains" / folder / "bin/lean";
    std::error_code absent;
    // The name comes from the audited tree, and must not lead out of elan's folder.
    if (!folder.starts_with('.') && fs::is_regular_file(program, absent)) {
      return process::tool_at(program);
    }
  }
  return std::nullopt;
}

std::optional<process::Tool> elan_default() {
  std::optional<std::string> name = environment_variable("ELAN_TOOLCHAIN");
  const fs::path settings = elan_home() / "settings.toml";
  std::error_code absent;
  if (!name && fs::is_regular_file(settings, absent)) {
    try {
      name = toml::parse(read_file(settings))["default_toolchain"].value<std::string>();
    } catch (const toml::parse_error& error) {
      throw Error("{}: {}", settings.string(), error.description());
    }
  }
  if (name && name->ends_with("stable") && !installed_by_elan(*name)) {
    // With no network, elan takes the latest release that it has.
    std::array<int, 3> latest{};
    for (const auto& entry : fs::directory_iterator(elan_home() / "toolchains", absent)) {
      std::array<int, 3> version{};
      if (RE2::FullMatch(entry.path().filename().native(),
                         R"(leanprover--lean4---v(\d+)\.(\d+)\.(\d+))", &version.at(0),
                         &version.at(1), &version.at(2))) {
        latest = std::max(latest, version);
      }
    }
    name = fmt::format("{}.{}.{}", latest[0], latest[1], latest[2]);
  }
  return name ? installed_by_elan(*name) : std::nullopt;
}

std::optional<process::Tool> default_lean() {
  const std::optional<process::Tool> lean = process::find_tool("lean");
  return lean && !is_elan_proxy(*lean) ? lean : elan_default();
}

/// A channel such as `stable` names no version, so any release will do.
bool satisfies(const Toolchain& toolchain, const std::string& name) {
  const std::string wanted = full_name(name);
  const std::string_view version = split(toolchain.version()).back();
  return wanted == "leanprover/lean4:stable" ||
         wanted == fmt::format("leanprover/lean4:v{}", version);
}

}  // namespace

Toolchain::Toolchain(Context& context, process::Tool lean)
    : context_(context),
      lean_(std::move(lean)),
      prefix_(fs::weakly_canonical(trim(context.ask_once(lean_, {"--print-prefix"})))) {
  const std::string banner = context.ask_once(lean_, {"--version"});
  if (!RE2::PartialMatch(banner, R"(version (4\.[^,)\s]+))", &version_)) {
    throw Error("{} is not Lean 4: it calls itself \"{}\"", lean_.program.string(),
                shorten(trim(banner), 100));
  }
  version_ = "lean " + version_;
  lean_.readable.insert(lean_.readable.end(), {prefix_ / "bin", prefix_ / "include", library()});
  identity_ = digest_parts({banner, prefix_.native(), context.fingerprint(lean_.program),
                            context.fingerprint(library() / "libleanshared.so"),
                            context.fingerprint(library() / "Init/Prelude.olean"),
                            digest_runtime_files("lean")});
}

std::optional<ModuleName> Toolchain::own_module(std::string_view source) {
  if (sources_by_size_.empty()) {
    std::error_code absent;
    for (const auto& entry : fs::recursive_directory_iterator(sources(), absent)) {
      if (entry.path().extension() == ".lean") {
        sources_by_size_.emplace(entry.file_size(absent), entry.path());
      }
    }
  }
  for (auto [entry, end] = sources_by_size_.equal_range(source.size()); entry != end; ++entry) {
    if (read_file(entry->second) == source) {
      const fs::path lake = sources() / "lake";
      return module_name_of(entry->second, is_within(entry->second, lake) ? lake : sources());
    }
  }
  return std::nullopt;
}

const fs::path& Toolchain::helper() {
  return helper_.get([&] {
    return context_.helper("lean-" + identity_,
                           [&](const fs::path& folder) { build_helper(folder); });
  });
}

void Toolchain::build_helper(const fs::path& folder) {
  // The one on PATH may be a link to ccache, which goes by the name that it is called by.
  const std::optional<process::Tool> compiler =
      fs::exists("/usr/bin/cc") ? process::tool_at("/usr/bin/cc") : process::find_tool("cc");
  if (!compiler) {
    throw Error("checking Lean needs a C compiler, `cc` (apt-get install gcc libc6-dev)");
  }
  write_runtime_files("lean", folder);
  process::Command command{
      .program = "/bin/sh",
      .arguments = {"build.sh", lean_.program, compiler->program, prefix_ / "include"},
      .folder = folder,
      .readable = lean_.readable};
  command.readable.insert(command.readable.end(), compiler->readable.begin(),
                          compiler->readable.end());
  const process::Outcome outcome = context_.sandbox().run(command);
  if (!outcome.succeeded()) {
    throw Error(
        "assay's auditor cannot be built for {}, so it cannot check these proofs. "
        "The build {}:\n{}",
        version_, describe(outcome, command.limits), shorten(trim(outcome.out + outcome.err), 600));
  }
}

Toolchain& Toolchains::for_folder(const fs::path& folder) {
  const std::optional<fs::path> holder = find_upwards(folder, [](const fs::path& candidate) {
    std::error_code absent;
    return fs::is_regular_file(candidate / toolchain_file, absent);
  });
  const fs::path file = holder ? *holder / toolchain_file : fs::path();
  Toolchain*& toolchain = by_file_[file];
  if (toolchain == nullptr) {
    toolchain = &named_in(file);
  }
  return *toolchain;
}

Toolchain& Toolchains::named_in(const fs::path& file) {
  const std::string text = file.empty() ? "" : read_head(file, 200);
  const std::vector<std::string_view> words = split(without_byte_order_mark(text));
  const std::string name(words.empty() ? "" : words.front());
  if (const std::optional<process::Tool> lean = installed_by_elan(name); lean && !name.empty()) {
    return of(*lean);
  }
  const std::optional<process::Tool> lean = default_lean();
  if (lean && (name.empty() || satisfies(of(*lean), name))) {
    return of(*lean);
  }
  if (name.empty()) {
    context_.require_tool({"lean"});
    throw Error("elan has no default Lean; install one with `elan default stable`");
  }
  throw Error("{} asks for {}, {}. Install it with `elan toolchain install {}`{}", file.string(),
              name,
              lean ? "but the one installed is " + of(*lean).version() : "which is not installed",
              name, lean ? ", or name the installed version in that file" : "");
}

Toolchain& Toolchains::of(const process::Tool& lean) {
  return by_program_.try_emplace(lean.program, context_, lean).first->second;
}

}  // namespace assay::verify::lean
