#include "mutate/mutant_files.h"

#include <algorithm>
#include <set>

#include "base/diff.h"
#include "base/error.h"
#include "base/interrupt.h"
#include "mutate/json_file.h"

namespace assay::mutate {
namespace {

constexpr const char* json_name = "report.json";
constexpr const char* text_name = "report.txt";
/// Marks a report as assay's, and lists the files that go with it.
constexpr const char* own_field = "assay";
constexpr int format_version = 1;

std::set<fs::path> written_before(const fs::path& folder) {
  std::set<fs::path> files;
  if (fs::exists(folder / json_name)) {
    read_json(folder / json_name, [&](const Json& report) {
      for (const Json& name :
           report.value(own_field, Json::object()).value("files", Json::array())) {
        const fs::path file = absolute_path(folder / name.get<std::string>());
        if (is_within(file, folder)) {
          files.insert(file);
        }
      }
    });
  }
  return files;
}

fs::path name_of(const Mutant& mutant, std::size_t number, const fs::path& root) {
  const fs::path file = mutant.span.source->file();
  const fs::path base = is_within(file, root / "sources") ? root / "sources" : root;
  return file.lexically_relative(base).replace_filename(
      fmt::format("{}_mutant_{:x}{}", file.stem().string(), number, file.extension().string()));
}

Json entry_of(const Mutant& mutant, const fs::path& file) {
  const auto [module, function] = parts_of(mutant.function);
  const Json change{{"changed_place", {{"start", mutant.span.begin}, {"end", mutant.span.end}}},
                    {"operator_name", mutant.operator_name},
                    {"old_value", mutant.span.text()},
                    {"new_value", mutant.replacement}};
  return {{"mutant_path", file},
          {"original_file", mutant.span.source->file()},
          {"module_name", module},
          {"function_name", function},
          {"mutations", Json::array({change})},
          {"diff", diff_of(mutant)}};
}

std::string text_of(const Mutant& mutant, const fs::path& file) {
  const auto [module, function] = parts_of(mutant.function);
  return fmt::format(
      "Mutant path: {}\nOriginal file: {}\nModule name: {}\nFunction name: {}\nMutations:\n"
      "  Operator: {}\n  Old value: {}\n  New value: {}\n  Changed place: "
      "{}-{}\nDiff:\n{}\n{:-<40}\n",
      file.string(), mutant.span.source->file(), module, function, mutant.operator_name,
      mutant.span, mutant.replacement, mutant.span.begin, mutant.span.end, diff_of(mutant), "");
}

/// A report names files as they were where it was written, which may be another checkout.
fs::path locate(const fs::path& written, const fs::path& folder) {
  for (auto part = written.begin(); part != written.end(); ++part) {
    fs::path rest;
    std::for_each(part, written.end(), [&](const fs::path& next) { rest /= next; });
    if (std::error_code absent; rest.is_relative() && fs::is_regular_file(folder / rest, absent)) {
      return folder / rest;
    }
  }
  throw Error("there is no {} in {}", written.filename().string(), folder.string());
}

Mutant read_entry(const Json& entry, const fs::path& folder, const Subject& subject) {
  const fs::path file = locate(entry.at("mutant_path").get<std::string>(), folder);
  const std::string name = fmt::format("{}::{}", entry.at("module_name").get<std::string>(),
                                       entry.at("function_name").get<std::string>());
  const fs::path original = entry.at("original_file").get<std::string>();
  const Json& change = entry.at("mutations").at(0);
  const std::size_t begin = change.at("changed_place").at("start").get_ref<const std::uint64_t&>();
  const std::string old_value = change.at("old_value");
  const std::string mutated = read_file(file);
  for (const Unit& unit : subject.units()) {
    const std::string_view text = unit.body.source->text();
    if (unit.name != name || fs::path(unit.body.source->file()).filename() != original.filename() ||
        begin > text.size() || !text.substr(begin).starts_with(old_value)) {
      continue;
    }
    // The file is what runs, and it may have been edited since.
    const auto [same_head, same_tail] = shared_ends(text, mutated);
    const std::size_t head = std::min(begin, same_head);
    const std::size_t longest_tail =
        std::min(text.size() - begin - old_value.size(), mutated.size() - head);
    const std::size_t tail = text.ends_with(mutated.substr(mutated.size() - longest_tail))
                                 ? longest_tail
                                 : std::min(same_tail, longest_tail);
    const Span span{unit.body.source, static_cast<std::uint32_t>(head),
                    static_cast<std::uint32_t>(text.size() - tail)};
    if (span.begin >= unit.body.begin && span.end <= unit.body.end) {
      return {span, mutated.substr(head, mutated.size() - head - tail), change.at("operator_name"),
              static_cast<std::size_t>(&unit - subject.units().data()), unit.name};
    }
  }
  throw Error(
      "{} is not {} with only `{}` changed; if that has been edited, write the mutants again",
      file.string(), original.filename().string(), name);
}

}  // namespace

std::string diff_of(const Mutant& mutant) {
  return "--- original\n+++ modified\n" + hunk_of(mutant.span, mutant.replacement, 3);
}

void write_mutant_files(const fs::path& folder, std::span<const Mutant> mutants,
                        const fs::path& root, bool may_replace) {
  std::vector<fs::path> names;
  for (const Mutant& mutant : mutants) {
    names.push_back(name_of(mutant, names.size(), root));
  }
  names.insert(names.end(), {text_name, json_name});
  const std::set<fs::path> before = may_replace ? written_before(folder) : std::set<fs::path>();
  for (const fs::path& name : names) {
    if (fs::exists(fs::symlink_status(folder / name)) &&
        !before.contains(absolute_path(folder / name))) {
      throw Error("{} exists, and {}; name another folder with --out-mutant-dir",
                  (folder / name).string(),
                  may_replace ? "assay did not write it" : "--no-overwrite was given");
    }
  }
  for (const fs::path& file : before) {
    fs::remove(file);
  }

  Json entries = Json::array();
  std::string text;
  for (std::size_t at = 0; at < mutants.size(); ++at) {
    entries.push_back(entry_of(mutants[at], folder / names[at]));
    text += text_of(mutants[at], folder / names[at]);
  }
  // The list goes first, so that an interrupted run's files are still known for assay's.
  fs::create_directories(folder);
  replace_file(folder / json_name,
               as_text({{"mutants", std::move(entries)},
                        {own_field, {{"format", format_version}, {"files", names}}}}));
  replace_file(folder / text_name, text);
  for (std::size_t at = 0; at < mutants.size(); ++at) {
    throw_if_interrupted();
    write_file(folder / names[at], mutants[at].mutated_file());
  }
}

std::vector<Mutant> read_mutant_files(const fs::path& folder, const Subject& subject) {
  std::vector<Mutant> mutants;
  read_json(folder / json_name, [&](const Json& report) {
    for (const Json& entry : report.at("mutants")) {
      throw_if_interrupted();
      mutants.push_back(read_entry(entry, folder, subject));
    }
  });
  return mutants;
}

}  // namespace assay::mutate
