#include "lang/move/mutation/toolchain.h"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "base/text.h"
#include "lang/move/package/manifest.h"

namespace assay::move {
namespace {

std::string localised_manifest(const Package& package, std::span<const Package> all,
                               const std::function<fs::path(const Package&)>& home_of) {
  toml::table manifest = toml::parse(read_file(package.folder / manifest_name));
  for (const char* section : {"dependencies", "dev-dependencies"}) {
    for (const Package& other : all) {
      if (toml::table* source = manifest[section][other.name].as_table()) {
        for (const char* key : {"git", "rev", "subdir", "aptos", "address"}) {
          source->erase(key);
        }
        source->insert_or_assign("local", home_of(other).string());
      }
    }
  }
  std::ostringstream text;
  text << manifest << '\n';
  return text.str();
}

}  // namespace

fs::path copy_packages(std::span<const Package> packages, const fs::path& folder) {
  const auto home_of = [&](const Package& package) {
    return folder / fmt::format("package{}", &package - packages.data());
  };
  for (const Package& package : packages) {
    fs::create_directories(home_of(package) / "sources");
    for (const Source& source : package.sources) {
      write_file(home_of(package) / fs::path(source.file()).lexically_relative(package.folder),
                 source.text());
    }
    write_file(home_of(package) / manifest_name, localised_manifest(package, packages, home_of));
  }
  return home_of(packages.front());
}

std::string aptos_command(std::string_view verb, const Options& options) {
  std::string command = fmt::format("aptos move {} --dev --package-dir {{}}", verb);
  std::vector<std::string> pairs;
  for (const auto& [name, value] : options.load.addresses) {
    pairs.push_back(fmt::format("{}={}", name, to_hexadecimal(value)));
  }
  if (!pairs.empty()) {
    command += " --named-addresses " + shell_quoted(fmt::format("{}", fmt::join(pairs, ",")));
  }
  if (options.version) {
    command += fmt::format(" --language-version {}",
                           version_names.at(static_cast<std::size_t>(*options.version)));
  }
  if (verb == "test" && !options.filter.empty()) {
    command += " --filter=" + shell_quoted(options.filter);
  }
  return command;
}

Transcript read_transcript(std::string_view output) {
  Transcript transcript;
  for (const std::string_view line : split_lines(output)) {
    // Words, so that colour codes around them do no harm.
    const std::vector<std::string_view> words = split(line);
    const std::string_view label = line.substr(0, line.rfind(']'));
    if (line.starts_with("Test result:")) {
      transcript.has_no_tests = contains(line, "Total tests: 0;");
      transcript.has_passed = contains(line, "OK") && !transcript.has_no_tests;
    } else if (line.starts_with("[ ") && contains(label, "FAIL")) {
      transcript.failed.emplace_back(words.back());
    } else if (line.starts_with("[ ") && contains(label, "TIMEOUT")) {
      transcript.out_of_gas.emplace_back(words.back());
    }
  }
  // The tests run in parallel, and finish in any order.
  std::ranges::sort(transcript.failed);
  std::ranges::sort(transcript.out_of_gas);
  return transcript;
}

}  // namespace assay::move
