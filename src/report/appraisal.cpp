#include "report/appraisal.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/budget.h"
#include "base/text.h"
#include "report/wording.h"

namespace assay::report {
namespace {

using Items = std::vector<const Document*>;

/// An appraisal, with the files and folders whose findings are its own.
struct Piece : Appraisal {
  std::vector<std::string> paths;
  /// One of its proofs or tests did not pass.
  bool falls_short = false;
};

/// Such as "3 killed, 1 survived", in the order of `values`.
std::string tally(const Items& items, const char* field,
                  std::initializer_list<std::string_view> values) {
  std::vector<std::string> parts;
  for (const std::string_view value : values) {
    const auto count =
        std::ranges::count(items, value, [&](const Document* one) { return text_in(*one, field); });
    if (count > 0) {
      const bool is_plural_verb = count > 1 && (value == "holds" || value == "fails");
      parts.push_back(
          fmt::format("{} {}", count, value.substr(0, value.size() - (is_plural_verb ? 1 : 0))));
    }
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

Items items_in(const Document& object, const char* name) {
  Items items;
  for (const Document& item : list_in(object, name)) {
    items.push_back(&item);
  }
  return items;
}

std::string folder_of(const std::string& file) {
  const fs::path folder = fs::path(file).parent_path();
  return folder.empty() ? "." : folder;
}

/// A P project is named by its file, and holds what lies beside that.
std::string home_of(const std::string& package) {
  return lower_case(package).ends_with(".pproj") ? folder_of(package) : package;
}

/// The longest of the keys that is this path or a folder above it.
template <typename Map>
auto find_holder(Map& by_path, fs::path path) {
  for (; path.has_relative_path(); path = path.parent_path()) {
    if (const auto found = by_path.find(path.native()); found != by_path.end()) {
      return found;
    }
  }
  return by_path.find(".");
}

std::string proof_worth(const Items& files) {
  const auto& verdicts = proof_verdicts;
  const auto* worst = verdicts.begin();
  int trust = 5;
  std::size_t claims = 0;
  std::size_t proved = 0;
  for (const Document* file : files) {
    if (text_in(*file, "counted") != "false") {
      worst = std::max(worst,
                       std::find(verdicts.begin(), verdicts.end() - 1, text_in(*file, "verdict")));
      trust = std::min(trust, number_in(*file, "trust", 1));
    }
    claims += list_in(*file, "claims").size();
    proved += count_where(list_in(*file, "claims"), "verdict", "proved");
  }
  return worst == verdicts.begin() ? fmt::format("proved, trust {}", trust)
         : claims == 0             ? std::string(*worst)
                                   : fmt::format("{}; {} of {} proved", *worst, proved, claims);
}

std::vector<Piece> proofs(const Document& job) {
  std::map<std::pair<std::string, std::string>, Items> groups;
  for (const Document& file : list_in(job, "results")) {
    const std::string project = text_in(file, "project");
    groups[{project.empty() ? folder_of(text_in(file, "path")) : project, text_in(file, "prover")}]
        .push_back(&file);
  }
  std::vector<Piece> pieces;
  for (const auto& [group, files] : groups) {
    Piece& piece = pieces.emplace_back();
    std::size_t claims = 0;
    for (const Document* file : files) {
      claims += list_in(*file, "claims").size();
      piece.paths.push_back(text_in(*file, "path"));
    }
    piece.path = files.size() == 1 ? piece.paths.front() : group.first;
    if (files.front()->contains("project")) {
      piece.paths.push_back(group.first);
    }
    piece.claims = fmt::format("{} in {}", count_of(claims, "claim"), group.second);
    piece.worth = proof_worth(files);
    piece.falls_short = !piece.worth.starts_with(proof_verdicts.front());
  }
  return pieces;
}

std::vector<Piece> tests(const Document& job) {
  std::map<std::string, Items> packages;
  for (const Document& test : list_in(job, "tests")) {
    packages[text_in(test, "package")].push_back(&test);
  }
  std::vector<Piece> pieces;
  for (const auto& [package, items] : packages) {
    std::uint64_t schedules = 0;
    bool falls_short = false;
    for (const Document* test : items) {
      schedules += parse_integer(text_in(*test, "schedules")).value_or(0);
      falls_short = falls_short || text_in(*test, "result") != "pass";
    }
    pieces.push_back({{.path = package,
                       .claims = count_of(items.size(), "test"),
                       .worth = tally(items, "result", {"pass", "fail", "not-run"}) +
                                (schedules == 0 ? "" : " in " + count_of(schedules, "schedule"))},
                      {home_of(package)},
                      falls_short});
  }
  return pieces;
}

std::vector<Piece> mutants(const Document& job) {
  std::vector<Piece> pieces;
  for (const Document& score : list_in(job, "scores")) {
    const std::string path = text_in(score, "path");
    const std::string share = score.contains("score") && score.at("score").is_number()
                                  ? as_percentage(score.at("score").get<double>())
                                  : "no score";
    std::vector<std::string> counts;
    for (const char* status : {"killed", "survived", "uncovered", "unknown"}) {
      if (const int count = number_in(score, status, 0); count > 0) {
        counts.push_back(fmt::format("{} {}", count, status));
      }
    }
    pieces.push_back({{.path = path,
                       .claims = fmt::format("its {} notice faults", text_in(job, "against")),
                       .worth = fmt::format("{}; {}", share, fmt::join(counts, ", "))},
                      {home_of(path)}});
  }
  return pieces;
}

Piece whole(std::string claims, std::string worth) {
  return {{.path = ".", .claims = std::move(claims), .worth = std::move(worth)}, {"."}};
}

std::vector<Piece> pieces_of(const Document& job) {
  const std::string name = text_in(job, "job");
  if (name == "verify" || name == "test" || name == "mutate") {
    return name == "verify" ? proofs(job) : name == "test" ? tests(job) : mutants(job);
  }
  if (const Items items = items_in(job, "candidates"); !items.empty()) {
    return {
        whole(count_of(items.size(), "invariant"),
              tally(items, "verdict", {"holds", "fails", "vacuous", "inconclusive", "invalid"}))};
  }
  if (const Items items = items_in(job, "tests"); !items.empty()) {
    return {whole("the port behaves as the C does",
                  tally(items, "result", {"pass", "fail", "not-run"}) + "; " +
                      count_of(list_in(job, "suspects").size(), "suspect"))};
  }
  if (job.contains("tangles") && job.contains("graph")) {
    return {whole(text_in(job.at("graph"), "units") + " units are in layers",
                  count_of(list_in(job, "tangles").size(), "tangle"))};
  }
  return {whole("", count_findings(job))};
}

/// A finding that belongs to no piece, as for a package that does not compile, makes its own.
void share_findings(const Document& job, std::vector<Piece>& pieces) {
  std::map<std::string, std::size_t> by_path;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    for (const std::string& path : pieces[index].paths) {
      by_path.emplace(path, index);
    }
  }
  for (const Document* finding : ranked_findings(job)) {
    const Level level = level_of(*finding);
    const std::string file = text_in(*finding, "file");
    auto holder = find_holder(by_path, file);
    if (holder == by_path.end() && (level != Level::Note || finding->contains("accepted"))) {
      holder = by_path.emplace(file.empty() ? "." : file, pieces.size()).first;
      pieces.push_back({{.path = holder->first, .worth = text_in(*finding, "rule")}, {}, true});
    }
    if (holder != by_path.end() && finding->contains("accepted") &&
        pieces[holder->second].next_step.empty()) {
      pieces[holder->second].next_step =
          "the baseline accepts its findings, which are still to mend";
    }
    if (holder != by_path.end() && pieces[holder->second].level < level) {
      const std::string step = text_in(*finding, "next_step");
      const std::string message = text_in(*finding, "message");
      pieces[holder->second].level = level;
      pieces[holder->second].next_step =
          fmt::format("{}: {}", place_text(*finding),
                      step.empty() ? message.substr(0, message.find('\n')) : step);
    }
  }
  // Its findings may be accepted, or lie in a file of another piece's.
  const bool has_error = count_where(list_in(job, "findings"), "level", name_of(Level::Error)) > 0;
  for (Piece& piece : pieces) {
    if (piece.falls_short && piece.level == Level::Note) {
      piece.level = has_error && piece.next_step.empty() ? Level::Error : Level::Warning;
    }
  }
}

}  // namespace

std::vector<Appraisal> appraise(const Document& document) {
  std::vector<Appraisal> all;
  for (const Document* job : jobs_in(document)) {
    std::vector<Piece> pieces = pieces_of(*job);
    share_findings(*job, pieces);
    for (const Appraisal& piece : pieces) {
      all.emplace_back(piece).job = text_in(*job, "job");
    }
  }
  for (const Document& job : list_in(document, "unfinished")) {
    all.push_back({.job = text_in(job, "job"),
                   .path = ".",
                   .worth = text_in(job, "reason"),
                   .next_step = text_in(job, "next_step"),
                   .level = level_of(job)});
  }
  std::ranges::stable_sort(all, std::greater(), &Appraisal::level);
  return all;
}

bool must_be_said(std::string_view rule) {
  return rule == "allowed-axiom" || rule == budget_rule || rule == "unaffected";
}

}  // namespace assay::report
