#include "port/record/builds.h"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/parallel.h"
#include "base/text.h"
#include "process/tool.h"
#include "trace/binary.h"

namespace assay::port {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view cc_script =
#include "cc_script.inc"
    ;
constexpr std::string_view rustc_script =
#include "rustc_script.inc"
    ;

/// A time limit is meant for tests, and may be far less than a build needs.
constexpr process::Seconds least_build_time{1800};

/// From the first error on, which is where the cause is.
std::string compilers_words(const Workbench& bench, const process::Outcome& outcome) {
  static const RE2 error(R"((?i)\berror\b|undefined reference|not found|\*\*\*)");
  constexpr std::ptrdiff_t most_lines = 40;
  std::string text =
      boost::replace_all_copy(outcome.out, bench.tree().native(), bench.origin().native());
  const std::vector<std::string_view> lines = split_lines(text);
  auto first = std::ranges::find_if(
      lines, [](std::string_view line) { return RE2::PartialMatch(line, error); });
  first = first == lines.end() ? lines.end() - std::min(most_lines, std::ssize(lines))
                               : first - std::min<std::ptrdiff_t>(2, first - lines.begin());
  return shorten(
      fmt::to_string(fmt::join(first, first + std::min(most_lines, lines.end() - first), "\n")),
      8000);
}

class Builder {
 public:
  explicit Builder(Workbench& bench)
      : bench_(bench),
        port_(bench.options().settings.port),
        name_(fs::path(port_.program).filename()) {}

  void install_stand_ins() {
    static const RE2 compiler(R"((.*-)?(gcc|clang|cc)(-[0-9.]+)?|c99|c89)");
    const fs::path folder = bench_.fresh("compilers");
    bench_.write(folder / "assay-cc", cc_script);
    bench_.write(folder / "rustc", rustc_script);
    for (const std::string_view real : split(bench_.search_path(), ":")) {
      std::error_code fault;
      for (const fs::path& file : fs::directory_iterator(real, fault)) {
        if (RE2::FullMatch(file.filename().native(), compiler)) {
          fs::create_symlink("assay-cc", folder / file.filename(), fault);
        }
      }
    }
    environment_ = {{"PATH", fmt::format("{}:{}", folder.string(), bench_.search_path())},
                    {"ASSAY_PATH", bench_.search_path()},
                    {"ASSAY_PROGRAM", name_},
                    {"ASSAY_CALLS_ONLY", bench_.options().records_values ? "" : "1"},
                    {"RUSTC", folder / "rustc"},
                    {"CARGO_BUILD_JOBS", std::to_string(jobs())}};
    for (const char* name :
         {"CC", "CFLAGS", "CPPFLAGS", "LDFLAGS", "RUSTFLAGS", "RUSTUP_TOOLCHAIN"}) {
      if (const auto value = environment_variable(name)) {
        environment_[name] = name == "CC"sv ? fs::path(*value).filename().string() : *value;
      }
    }
  }

  Build original() {
    const fs::path folder = bench_.mirror(port_.c);
    // Every object is then out of date, whatever the build system.
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".c" && !entry.is_symlink()) {
        fs::last_write_time(entry, fs::file_time_type::clock::now());
      }
    }
    remove_program();
    const std::string commands = c_commands(folder, "init");
    if (commands.empty()) {
      throw Error(
          "{} has no c_build.sh, Makefile, CMakeLists.txt or configure. A c_build.sh needs only "
          "the command that builds the program, such as `cc -o prog prog.c`",
          port_.c.string());
    }
    run_c(folder, commands);
    const auto built = programs([&](const fs::path& file) {
      return is_named_as_program(file) && is_within(file, bench_.tree());
    });
    if (built.empty()) {
      throw Error("the C build made no program called {}{}", name_,
                  among(programs([](const fs::path&) { return true; }), "; it made "));
    }
    Build build = settle(built.front(), nullptr);
    if (build.plan.catalogue.functions.empty() ||
        (bench_.options().records_values && !build.plan.has_pads)) {
      throw Error(
          "the C build made {} without tracing. It must call cc, gcc or clang by name, or $CC, and "
          "not strip the program",
          name_);
    }
    return build;
  }

  Build as_built() {
    for (const fs::path& folder : working_folders()) {
      if (const fs::path file = program_from(folder); bench_.owns(file)) {
        return {bench_.put_aside(), file, folder, {}};
      }
    }
    throw Error("there is no program {} beside the script; build it, or give its source with --c",
                port_.program);
  }

  Build port(const Build* original) {
    const fs::path folder = bench_.mirror(port_.rust);
    remove_program();
    if (bench_.owns(folder / "rust_build.sh")) {
      run("Rust", folder, script_command(folder / "rust_build.sh"));
    } else if (bench_.owns(folder / "Cargo.toml")) {
      if (!process::find_tool("cargo")) {
        throw Error("cargo is not installed");
      }
      run("Rust", folder, "cargo build --release --quiet");
    } else {
      throw Error("{} has no Cargo.toml or rust_build.sh", port_.rust.string());
    }
    if (rust_programs().empty() && port_.rust != port_.c && !c_commands(folder, "").empty()) {
      run_c(folder, c_commands(folder, ""));
    }
    if (rust_programs().empty()) {
      link_library(original);
    }
    std::vector<fs::path> built = rust_programs();
    const std::string& wanted = bench_.options().binary;
    const auto named = std::ranges::find_if(built, [&](const fs::path& file) {
      return wanted.empty() ? is_named_as_program(file) : file.filename() == wanted;
    });
    if (named == built.end() && (built.size() != 1 || !wanted.empty())) {
      throw Error("cannot tell which program is the port{}; name it with --bin",
                  among(built, " among "));
    }
    return settle(named == built.end() ? built.front() : *named, original);
  }

 private:
  unsigned jobs() const { return bench_.options().settings.jobs.value_or(available_cores()); }

  static std::string among(std::span<const fs::path> files, std::string_view lead) {
    std::set<std::string> names;
    for (const fs::path& file : files) {
      names.insert(file.filename());
    }
    return names.empty() ? "" : fmt::format("{}{}", lead, fmt::join(names, ", "));
  }

  bool is_named_as_program(const fs::path& file) const {
    return file.filename() == name_ || file.filename() == name_ + "_t1";
  }

  std::string script_command(const fs::path& script) {
    bench_.write(script, bench_.relocate(read_script(script)));
    return "./" + script.filename().string();
  }

  std::string c_commands(const fs::path& folder, std::string_view mode) {
    if (bench_.owns(folder / "c_build.sh")) {
      return fmt::format("{} {}", script_command(folder / "c_build.sh"), mode);
    }
    for (const char* name : {"GNUmakefile", "makefile", "Makefile"}) {
      const std::string text = bench_.read(folder / name);
      if (!text.empty() && !text.starts_with("# CMAKE generated")) {
        // In order, since a Makefile need not be safe in parallel.
        static const RE2 fixed_compiler(R"((?m)^CC\s*:?=\s*/\S*/([^/\s]+)\s*$)");
        std::string compiler;
        return RE2::PartialMatch(text, fixed_compiler, &compiler)
                   ? "make CC=" + shell_quoted(compiler)
                   : "make";
      }
    }
    if (bench_.owns(folder / "CMakeLists.txt")) {
      const fs::path called = program_from(working_folders().front()).lexically_relative(folder);
      const fs::path first = *called.begin();
      const bool is_build_folder = called.has_parent_path() && first != ".." &&
                                   !fs::exists(folder / first / "CMakeLists.txt");
      return fmt::format(
          "cmake -G 'Unix Makefiles' -S . -B {0} && cmake --build {0} --parallel {1}",
          shell_quoted(is_build_folder ? first.native() : "build"), jobs());
    }
    return bench_.owns(folder / "configure") ? "sh ./configure && make" : "";
  }

  process::Outcome attempt(const fs::path& folder, const std::string& commands) {
    return bench_.shell(folder, commands, environment_,
                        std::max(least_build_time, bench_.limits().time));
  }

  void require_success(std::string_view side, const process::Outcome& outcome) const {
    if (!outcome.succeeded()) {
      throw BuildFailure("the {} build {}:\n{}{}", side,
                         outcome.exited() ? "failed" : describe(outcome, bench_.limits()),
                         compilers_words(bench_, outcome),
                         contains(outcome.out, "offline")
                             ? "\nBuilds have no network. Run `cargo fetch` first."
                             : "");
    }
  }

  void run(std::string_view side, const fs::path& folder, const std::string& commands) {
    require_success(side, attempt(folder, commands));
  }

  void run_c(const fs::path& folder, const std::string& commands) {
    const process::Outcome outcome = attempt(folder, commands);
    if (!outcome.succeeded() && contains(outcome.out, "undefined reference")) {
      environment_["ASSAY_EMIT_INLINE"] = "1";
      if (attempt(folder, "find . -name '*.c' -exec sh -c 'echo >>\"$0\"' {} ';' && " + commands)
              .succeeded()) {
        return;
      }
    }
    require_success("C", outcome);
  }

  /// Where the script may expect to be run from, likeliest first.
  std::vector<fs::path> working_folders() const {
    std::vector<fs::path> folders;
    for (const fs::path& users :
         {port_.tests.parent_path(), fs::current_path(), port_.c, bench_.origin()}) {
      if (!users.empty() && is_within(users, bench_.origin()) &&
          fs::is_directory(bench_.mirror(users))) {
        folders.push_back(bench_.mirror(users));
      }
    }
    return folders;
  }

  fs::path program_from(const fs::path& folder) const {
    const fs::path given = port_.program;
    return (given.is_absolute() ? bench_.mirror(absolute_path(given)) : folder / given)
        .lexically_normal();
  }

  void remove_program() const {
    for (const fs::path& folder : working_folders()) {
      if (const fs::path file = program_from(folder);
          bench_.owns(file) && trace::is_linked_binary(file) && !fs::is_symlink(file)) {
        fs::remove(file);
      }
    }
  }

  /// What this workbench has built, shallowest first.
  template <typename Wanted>
  std::vector<fs::path> products(const Wanted& wanted) const {
    const auto born = fs::last_write_time(bench_.folder() / "born");
    std::vector<fs::path> found;
    for (fs::recursive_directory_iterator entry(bench_.tree()), end; entry != end; ++entry) {
      const fs::path& file = entry->path();
      if (file.filename() == "CMakeFiles" ||
          (file.filename() == "build" && fs::exists(file.parent_path() / ".fingerprint"))) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file() && !entry->is_symlink() &&
                 entry->last_write_time() >= born && wanted(file)) {
        found.push_back(file);
      }
    }
    std::ranges::sort(found, {}, [](const fs::path& file) {
      return std::pair(std::distance(file.begin(), file.end()), file);
    });
    return found;
  }

  static bool is_library(const fs::path& file) { return contains(file.filename().native(), ".so"); }

  template <typename Wanted>
  std::vector<fs::path> programs(const Wanted& wanted) const {
    return products([&](const fs::path& file) {
      return !is_library(file) && file.parent_path().filename() != "deps" &&
             trace::is_linked_binary(file) && wanted(file);
    });
  }

  std::vector<fs::path> rust_programs() const {
    return programs([](const fs::path& file) {
      return contains(trace::Binary(file).section(".comment").bytes, "rustc");
    });
  }

  /// Links the C program again, with the library's `name` or `rust_name` in place of its own
  /// `name`.
  void link_library(const Build* original) {
    const auto archives = products([&](const fs::path& file) {
      return file.extension() == ".a" &&
             (original == nullptr ||
              !fs::exists(original->tree.path() / file.lexically_relative(bench_.tree())));
    });
    if (archives.empty() || original == nullptr) {
      throw Error("the Rust build made no program{}",
                  archives.empty() ? ", staticlib or cdylib"
                                   : "; a library needs --c, for the C that calls it");
    }
    const process::Outcome listing =
        attempt(bench_.tree(), fmt::format("nm -g --defined-only {} 2>/dev/null | awk '$2 == \"T\" "
                                           "&& $3 !~ /^_[RZ_]/ {{ print $3 }}'",
                                           shell_quoted(archives.front().native())));
    const std::vector<std::string_view> exports = split_lines(listing.out);
    std::set<std::string> unlinkable;
    for (const trace::Symbol& symbol :
         trace::Binary(original->tree.path() / original->program.lexically_relative(bench_.tree()))
             .symbols()) {
      if (!symbol.is_global) {
        unlinkable.insert(symbol.name);
      }
    }
    std::string flags;
    for (const trace::Function& function : original->plan.catalogue.functions) {
      for (const std::string& name : {function.name, "rust_" + function.name}) {
        if (std::ranges::find(exports, name) == exports.end()) {
          continue;
        }
        if (unlinkable.contains(function.name)) {
          throw Error("{}:{}: {} is static, so the library's {} cannot take its place",
                      function.file, function.line, function.name, name);
        }
        flags += fmt::format("-Wl,-u,{}\n", name);
        flags +=
            name == function.name ? "" : fmt::format("-Wl,--defsym={}={}\n", function.name, name);
      }
    }
    if (flags.empty()) {
      throw Error("{} exports none of the C program's functions, as NAME or rust_NAME",
                  archives.front().filename().string());
    }
    environment_["ASSAY_PORT_LINK"] = bench_.folder() / "link";
    bench_.write(bench_.folder() / "link",
                 fmt::format("{}-Wl,--allow-multiple-definition\n{}\n-lpthread\n-ldl\n-lm\n", flags,
                             archives.front().string()));
    for (const fs::path& file : programs(
             [&](const fs::path& one) { return one.filename().native().starts_with(name_); })) {
      fs::remove(file);
    }
    run_c(bench_.mirror(port_.c), c_commands(bench_.mirror(port_.c), ""));
  }

  /// Puts the program where the script calls it, and plans its tracing.
  Build settle(const fs::path& built, const Build* original) {
    const std::vector<fs::path> folders = working_folders();
    const auto holder = std::ranges::find_if(folders, [&](const fs::path& folder) {
      const fs::path users =
          bench_.origin() / program_from(folder).lexically_relative(bench_.tree());
      return bench_.owns(program_from(folder)) || fs::is_regular_file(users);
    });
    const fs::path folder = original != nullptr       ? original->folder
                            : holder == folders.end() ? folders.front()
                                                      : *holder;
    const fs::path program = original != nullptr ? original->program : program_from(folder);
    const bool is_port = contains(trace::Binary(built).section(".comment").bytes, "rustc");
    if (is_port || !bench_.owns(program)) {
      bench_.place(built, program);
      // The script may reach the C program by another path too.
      for (const fs::path& file : programs([&](const fs::path& one) {
             return is_port && one != built &&
                    (one.filename() == name_ || one.filename().native().starts_with(name_ + "_t"));
           })) {
        bench_.place(built, file);
      }
    }
    const std::vector<fs::path> binaries = products([&](const fs::path& file) {
      const bool is_part = file == built || file == program || is_library(file) ||
                           file.filename().native().starts_with(name_ + "_t");
      return is_part && file.parent_path().filename() != "deps" && trace::is_linked_binary(file);
    });
    Plan plan = make_plan(binaries, bench_.tree());
    return {bench_.put_aside(), program, folder, std::move(plan)};
  }

  Workbench& bench_;
  const settings::PortSettings& port_;
  std::string name_;
  Environment environment_;
};

/// Copies keep their times, so whatever is newer than this mark was built here.
void start_afresh(Workbench& bench) {
  bench.write(bench.folder() / "born", "");
  bench.copy_sources();
}

}  // namespace

Build build_original(Workbench& bench) {
  start_afresh(bench);
  Builder builder(bench);
  builder.install_stand_ins();
  return builder.original();
}

Build take_as_built(Workbench& bench) {
  start_afresh(bench);
  return Builder(bench).as_built();
}

Build build_port(Workbench& bench, const Build* original, const Build* earlier,
                 const Edits& edits) {
  if (const Build* start = earlier != nullptr ? earlier : original) {
    bench.bring_back(start->tree, Workbench::Purpose::Building);
  } else {
    start_afresh(bench);
  }
  for (const auto& [file, text] : edits) {
    bench.write(bench.mirror(file), text);
  }
  Builder builder(bench);
  builder.install_stand_ins();
  return builder.port(original);
}

}  // namespace assay::port
