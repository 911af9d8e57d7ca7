#include "mutate/saved.h"

#include <algorithm>
#include <map>

#include "base/diff.h"
#include "base/text.h"
#include "lang/p/project.h"
#include "mutate/json_file.h"
#include "mutate/mutant_files.h"
#include "mutate/proofs/proofs.h"
#include "mutate/selection.h"

namespace assay::mutate {
namespace {

using report::Tone;

constexpr int format_version = 1;

void add(Saved& saved, const std::string& file, const std::string& function,
         std::string_view status, std::string diff) {
  const bool is_killed = status == name_of(Status::Killed);
  if (!is_killed && status != name_of(Status::Survived) && status != name_of(Status::Uncovered)) {
    return;
  }
  if (saved.functions.empty() || saved.functions.back().name != function ||
      saved.functions.back().file != file) {
    saved.functions.push_back({file, function});
  }
  (is_killed ? saved.functions.back().killed : saved.functions.back().alive)
      .push_back(std::move(diff));
}

Saved from_own_json(const Json& document) {
  Saved saved{document.at("root").get<std::string>()};
  for (const Json& mutant : document.at("mutants")) {
    add(saved, mutant.at("file"), mutant.at("function"), mutant.at("status").get<std::string>(),
        mutant.at("diff"));
  }
  return saved;
}

Saved from_upstream_json(const Json& document) {
  Saved saved{document.at("package_dir").get<std::string>()};
  for (const auto& [file, functions] : document.at("files").items()) {
    for (const Json& function : functions) {
      saved.functions.push_back({file, function.at("module_func"),
                                 function.at("mutants_alive_diffs"),
                                 function.at("mutants_killed_diff")});
    }
  }
  return saved;
}

struct Count {
  std::size_t killed = 0;
  std::size_t tested = 0;

  Tone tone() const {
    return killed == tested ? Tone::Good : killed == 0 ? Tone::Bad : Tone::Doubtful;
  }
};

/// The counts go by line number, which an edit would have made wrong.
void require_unchanged(const Source& source, const fs::path& name, const Saved& saved) {
  for (const Saved::Function& function : saved.functions) {
    for (const auto* diffs : {&function.alive, &function.killed}) {
      for (const std::string& diff :
           std::span(*diffs).first(function.file == name ? diffs->size() : 0)) {
        const std::size_t removed = diff.find("\n-", diff.find("@@"));
        if (removed != std::string::npos &&
            without_byte_order_mark(
                split_lines(std::string_view(diff).substr(removed + 1)).at(0).substr(1)) !=
                source.line(first_changed_line(diff))) {
          throw Error("{} has changed since this report was made; run assay mutate again",
                      source.file());
        }
      }
    }
  }
}

void print_file(const Source& source, const std::map<int, Count>& counts,
                report::Terminal& terminal) {
  int number = 0;
  for (const std::string_view line : split_lines(without_byte_order_mark(source.text()))) {
    const auto found = counts.find(++number);
    const bool has_mutants = found != counts.end();
    const std::string count =
        has_mutants ? fmt::format("{}/{}", found->second.killed, found->second.tested) : "";
    terminal.write(fmt::format("{:>5} ", number), Tone::Faint)
        .line(fmt::format("{:>7} | {}", count, line),
              has_mutants ? found->second.tone() : Tone::Plain);
  }
  terminal.line();
}

}  // namespace

std::string as_saved_report(std::span<const Mutant> mutants, const fs::path& package) {
  Saved saved;
  for (const Mutant& mutant : mutants) {
    add(saved, fs::path(mutant.span.source->file()).lexically_relative(package), mutant.function,
        name_of(mutant.judgement.status), diff_of(mutant));
  }
  Json files = Json::object();
  for (const Saved::Function& function : saved.functions) {
    files[function.file].push_back({{"module_func", function.name},
                                    {"tested", function.alive.size() + function.killed.size()},
                                    {"killed", function.killed.size()},
                                    {"mutants_alive_diffs", function.alive},
                                    {"mutants_killed_diff", function.killed}});
  }
  return as_text({{"files", std::move(files)},
                  {"package_dir", package},
                  {"assay", {{"format", format_version}}}});
}

Saved read_saved_report(const fs::path& file) {
  Saved saved;
  read_json(file, [&](const Json& document) {
    if (document.contains("mutants") && !document.contains("job")) {
      throw Error(
          "{} lists mutants that were never run; judge them with --use-generated-mutants and "
          "--output",
          file.string());
    }
    const Json version =
        document.value("assay", Json::object()).value("format", document.value("schema", Json(1)));
    if (version > format_version) {
      throw Error("a newer assay wrote {}", file.string());
    }
    if (document.contains("job") && document.at("job") == "audit") {
      for (const Json& job : document.at("jobs")) {
        saved = job.at("job") == "mutate" ? from_own_json(job) : saved;
      }
    } else {
      saved = document.contains("job") ? from_own_json(document) : from_upstream_json(document);
    }
  });
  if (saved.functions.empty()) {
    throw Error("{} holds no mutants that were judged", file.string());
  }
  return saved;
}

void keep_named(Saved& saved, std::span<const std::string> modules,
                std::span<const std::string> functions) {
  std::set<std::string> names;
  for (const Saved::Function& function : saved.functions) {
    names.insert(function.name);
  }
  require_known(modules, functions, names);
  std::erase_if(saved.functions, [&](const Saved::Function& one) {
    return !is_named(one.name, modules, functions);
  });
}

void print_summary_view(const Saved& saved, report::Terminal& terminal) {
  std::size_t width = 0;
  for (const Saved::Function& function : saved.functions) {
    width = std::max(width, function.file.size() + function.name.size() + 2);
  }
  constexpr std::string_view row = "{:<{}}  {:>14}  {:>14}  {:>10}";
  terminal.line(fmt::format(row, "Module", width, "Mutants tested", "Mutants killed", "Percentage"),
                Tone::Strong);
  Count total;
  for (const Saved::Function& function : saved.functions) {
    const Count count{function.killed.size(), function.killed.size() + function.alive.size()};
    total = {total.killed + count.killed, total.tested + count.tested};
    const double percent =
        100.0 * static_cast<double>(count.killed) / static_cast<double>(count.tested);
    terminal.line(
        fmt::format(row, function.file + "::" + function.name, width, count.tested, count.killed,
                    count.tested == 0 ? "-" : fmt::format("{:.2f}%", percent)),
        count.tone());
  }
  terminal.line();
  terminal.line(fmt::format("Total mutants tested: {}", total.tested));
  terminal.line(fmt::format("Total mutants killed: {}", total.killed));
}

void print_coverage_view(const Saved& saved, report::Terminal& terminal) {
  std::map<fs::path, std::map<int, Count>> files;
  for (const Saved::Function& function : saved.functions) {
    for (const auto* diffs : {&function.alive, &function.killed}) {
      for (const std::string& diff : *diffs) {
        Count& count = files[function.file][first_changed_line(diff)];
        ++count.tested;
        count.killed += diffs == &function.killed ? 1 : 0;
      }
    }
  }
  for (const auto& [name, counts] : files) {
    const fs::path file = (saved.package / name).lexically_normal();
    // A report from elsewhere must not bring just any file to the screen.
    if (std::error_code absent; (lower_case(file.extension().native()) != ".move" &&
                                 !p::is_source_file(file) && !is_mutable_proof(file)) ||
                                !fs::is_regular_file(file, absent)) {
      throw Error("there is no Move source {}; say where the package is with --package-dir",
                  file.string());
    }
    terminal.line(fmt::format("{:>13} | {}", "killed/tested", name.string()), Tone::Strong);
    const Source source(file);
    require_unchanged(source, name, saved);
    print_file(source, counts, terminal);
  }
}

void print_mutants_view(const Saved& saved, bool alive, bool killed, report::Terminal& terminal) {
  std::size_t shown = 0;
  const auto print = [&](const Saved::Function& function, std::span<const std::string> diffs,
                         std::string_view fate) {
    for (const std::string& diff : diffs) {
      terminal.write(fmt::format("{}: {} mutant", function.name, fate), Tone::Strong)
          .line(fmt::format("  {}:{}", function.file, first_changed_line(diff)), Tone::Faint);
      terminal.diff(diff);
      terminal.line();
      ++shown;
    }
  };
  for (const Saved::Function& function : saved.functions) {
    print(function, std::span(function.alive).first(alive ? function.alive.size() : 0), "Alive");
    print(function, std::span(function.killed).first(killed ? function.killed.size() : 0),
          "Killed");
  }
  terminal.line(count_of(shown, "mutant"));
}

}  // namespace assay::mutate
