#include "verify/agda/toolchain.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include "base/error.h"
#include "base/text.h"
#include "verify/agda/messages.h"
#include "verify/agda/stage.h"

namespace assay::verify::agda {
namespace {

std::string probe_options(Context& context, const Toolchain& toolchain, std::string_view options) {
  const Library library;
  Module probe;
  probe.relative = "Probe.agda";
  probe.library = &library;
  Stage stage(toolchain.version);
  stage.add(probe, Mode::Safe, {}, fmt::format("{{-# OPTIONS {} #-}}\n", options), {});
  const process::Outcome outcome = stage.run(context, toolchain);
  if (!outcome.exited()) {
    throw Error("agda {}", process::describe(outcome, context.options().limits));
  }
  if (outcome.succeeded()) {
    return "";
  }
  const std::vector<std::string> refused = refused_options(read_messages(outcome.out));
  return refused.empty() ? std::string(options) : fmt::to_string(fmt::join(refused, " "));
}

/// Agda lists each folder above a module until it finds a library file, and stops with an error
/// at one that the sandbox hides. So its own modules get such a file, in a copy.
void copy_data_folder(const Toolchain& toolchain, const fs::path& copy) {
  const fs::path builtins = toolchain.data_folder / builtin_folder;
  const fs::path copied_builtins = copy / builtin_folder;
  const bool has_library_file = !library_files_in(builtins).empty();
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(builtins)) {
    const bool moves = !has_library_file && entry.path().extension() == ".agdai";
    const fs::path root =
        moves ? copied_builtins / build_folder(toolchain.version) : copied_builtins;
    if (entry.is_regular_file()) {
      write_file(root / entry.path().lexically_relative(builtins), read_file(entry.path()));
    }
  }
  if (!has_library_file) {
    write_file(copied_builtins / "builtins.agda-lib", "include: .\n");
  }
  fs::copy(toolchain.data_folder / "html", copy / "html", fs::copy_options::recursive);
}

}  // namespace

Toolchain find_toolchain(Context& context) {
  static const RE2 number(R"(version (\d+(?:\.\d+)*))");
  Toolchain toolchain;
  toolchain.tool = context.require_tool({"agda"});
  if (!RE2::PartialMatch(context.ask_once(toolchain.tool, {"--version"}), number,
                         &toolchain.version)) {
    throw Error("{} does not say which version of Agda it is", toolchain.tool.program.string());
  }
  toolchain.data_folder = trim(context.ask_once(toolchain.tool, {"--print-agda-dir"}));
  return toolchain;
}

process::Outcome run_agda(Context& context, const Toolchain& toolchain,
                          std::vector<std::string> arguments, const fs::path& folder) {
  const fs::path data =
      context.helper(digest_parts({"agda data", context.fingerprint(toolchain.tool.program)}),
                     [&](const fs::path& copy) { copy_data_folder(toolchain, copy); });
  process::Command command = context.command(toolchain.tool, std::move(arguments), folder);
  command.readable.push_back(data);
  command.environment = {{"Agda_datadir", data.string()}, {"AGDA_DIR", folder.string()}};
  return context.sandbox().run(command);
}

std::vector<std::string> unsafe_options(Context& context, const Toolchain& toolchain,
                                        const Module& module) {
  if (module.options.empty()) {
    return {};
  }
  const std::string options = fmt::to_string(fmt::join(module.options, " "));
  const std::string refused = context.remember(
      digest_parts({"agda options", context.fingerprint(toolchain.tool.program), options}),
      [&] { return probe_options(context, toolchain, options); });
  const std::vector<std::string_view> words = split(refused);
  return {words.begin(), words.end()};
}

}  // namespace assay::verify::agda
