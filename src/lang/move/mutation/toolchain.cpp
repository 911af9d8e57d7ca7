#include "lang/move/mutation/toolchain.h"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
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

std::optional<double> prover_time_in(std::span<const std::string> arguments) {
  const std::string all = fmt::format("{}", fmt::join(arguments, " "));
  const std::vector<std::string_view> words = split(all, " =");
  const auto flag = std::ranges::find_if(words, [](std::string_view word) {
    return word == "--timeout" || word == "-T" || word == "--vc-timeout";
  });
  if (flag == words.end()) {
    return std::nullopt;
  }
  const long long seconds = flag + 1 == words.end() ? 0 : parse_integer(flag[1]).value_or(0);
  if (seconds < 1 || static_cast<double>(seconds) > settings::most_seconds) {
    throw Error("in --extra-prover-args, {} takes a number of seconds", *flag);
  }
  return static_cast<double>(seconds);
}

std::optional<double> prover_time_in(const fs::path& settings) {
  try {
    const toml::table table = toml::parse(read_file(settings));
    const auto limit = table["backend"]["vc_timeout"];
    const double seconds = limit.value_or(0.0);
    if (limit && (seconds < 1 || seconds > settings::most_seconds)) {
      throw Error("{}: `vc_timeout` takes a number of seconds", settings.string());
    }
    return limit ? std::optional(seconds) : std::nullopt;
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: {}", settings.string(), error.source().begin.line, error.description());
  }
}

Transcript read_prover_transcript(std::string_view output) {
  Transcript said{.has_passed = contains(output, R"("Result": "Success")")};
  for (const std::string_view line : contains(output, "verification errors")
                                         ? split_lines(output)
                                         : std::vector<std::string_view>()) {
    constexpr std::string_view mark = "error: ";
    if (line.starts_with(mark) && !contains(line, "out of resources") &&
        !contains(line, "timeout") && !contains(line, "inconclusive")) {
      said.failed.emplace_back(line.substr(mark.size()));
    }
  }
  return said;
}

}  // namespace assay::move
