#include "audit/baseline.h"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <map>

#include "base/budget.h"
#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"

namespace assay::audit {
namespace {

using report::Document;
using report::text_in;

constexpr int format_version = 1;

/// To accept one of these would let all that was not checked pass unseen.
bool leaves_unchecked(const Document& finding) {
  static const std::set<std::string> rules{budget_rule,      "broken-pin",  "cannot-run",
                                           "compile-error",  "bad-package", "bad-project",
                                           "missing-library"};
  // A package whose test fails cannot be mutated, and that test has a finding of its own.
  const bool follows_from_test = text_in(finding, "file") != "." &&
                                 text_in(finding, "message").starts_with("mutate could not run");
  return rules.contains(text_in(finding, "rule")) && !follows_from_test;
}

bool can_accept(const Document& finding) {
  return report::level_of(finding) != report::Level::Note && !leaves_unchecked(finding);
}

std::string words_of(std::string_view text) {
  return fmt::to_string(fmt::join(split(without_byte_order_mark(text)), " "));
}

/// Proofs whose check may have stopped early, so that a new fault in them would have no finding.
std::set<std::string> cut_short_in(const Document& job) {
  std::set<std::string> paths;
  for (const Document& file : report::list_in(job, "results")) {
    if (const std::string verdict = text_in(file, "verdict");
        verdict == "unknown" || verdict == "rejected") {
      paths.insert(text_in(file, "path"));
    }
  }
  return paths;
}

class Namer {
 public:
  Namer(const Document& audit, fs::path root) : root_(std::move(root)) {
    for (const Document* job : report::jobs_in(audit)) {
      cut_short_.merge(cut_short_in(*job));
    }
  }

  /// What the baseline holds for the finding. Equal ones have equal texts.
  std::string entry_for(const Document& finding) {
    const std::string file = text_in(finding, "file");
    // A claim that comes to rest on one more axiom has a new finding.
    std::string grounds;
    for (const Document& evidence : report::list_in(finding, "evidence")) {
      const std::string text = text_in(evidence, "text");
      grounds += text.starts_with("rests on") || text.starts_with("and on") ? text : "";
    }
    const std::string code = words_of(code_of(finding));
    return Document{{"file", file},
                    {"rule", text_in(finding, "rule")},
                    {"message", steady(text_in(finding, "message"))},
                    {"code", digest_parts({code, grounds}).substr(0, 16)}}
        .dump();
  }

 private:
  /// Without what changes when code moves, or is checked out elsewhere.
  std::string steady(std::string message) const {
    static const RE2 line_number(R"((\bline |\.[A-Za-z]\w*:|@)\d+(:\d+)?)");
    RE2::GlobalReplace(&message, line_number, R"(\1N)");
    RE2::GlobalReplace(&message, RE2::QuoteMeta((root_ / "").native()), "");
    return message;
  }

  std::string_view code_of(const Document& finding) {
    const fs::path file = root_ / text_in(finding, "file");
    // Under --since, a broken import may have no result of its own.
    const bool takes_all = cut_short_.contains(text_in(finding, "file")) ||
                           text_in(finding, "rule") == "import-failed";
    std::error_code absent;
    if ((finding.contains("whole_file") && !takes_all) || !fs::is_regular_file(file, absent)) {
      return {};
    }
    const Source& source = sources_.try_emplace(file, file).first->second;
    return takes_all ? source.text() : source.line(finding.value("line", 1));
  }

  fs::path root_;
  std::set<std::string> cut_short_;
  std::map<fs::path, Source> sources_;
};

}  // namespace

void name_blocked_proofs(Document& audit) {
  for (Document& job : audit.at("jobs")) {
    std::set<std::string> unnamed = is_complete(job) ? cut_short_in(job) : std::set<std::string>();
    for (const Document& finding : job.at("findings")) {
      if (can_accept(finding)) {
        unnamed.erase(text_in(finding, "file"));
      }
    }
    for (const std::string& file : unnamed) {
      const Document finding{{"rule", "import-failed"},
                             {"level", name_of(report::Level::Error)},
                             {"message", "not checked, since a file that it needs is broken"},
                             {"file", file},
                             {"line", 1},
                             {"column", 1},
                             {"whole_file", true},
                             {"evidence", Document::array()},
                             {"next_step", "mend what it imports or includes"}};
      job.at("findings").push_back(finding);
      audit.at("findings").push_back(finding);
    }
  }
}

std::string as_baseline(const Document& audit, const fs::path& root) {
  Namer namer(audit, root);
  std::multiset<std::string> entries;
  for (const Document& finding : report::list_in(audit, "findings")) {
    if (can_accept(finding)) {
      entries.insert(namer.entry_for(finding));
    }
  }
  // A line for each, in order, so that a change to it is easy to review and to merge.
  return fmt::format("{{{}: {}, \"findings\": [\n{}\n]}}\n", baseline_mark, format_version,
                     fmt::join(entries, ",\n"));
}

bool is_complete(const Document& audit) {
  return std::ranges::none_of(report::list_in(audit, "findings"), leaves_unchecked);
}

Baseline::Baseline(std::string_view text, std::string_view name) {
  try {
    const auto stored = nlohmann::json::parse(text);
    if (stored.at("assay_baseline") != format_version) {
      throw Error("{} is a baseline of a version that this assay cannot read", name);
    }
    for (const auto& one : stored.at("findings")) {
      Document entry;
      for (const char* field : {"file", "rule", "message", "code"}) {
        entry[field] = one.at(field).get<std::string>();
      }
      accepted_.insert(entry.dump());
    }
  } catch (const nlohmann::json::exception& error) {
    throw Error("{} is not what --write-baseline writes: {}", name, shorten(error.what(), 300));
  }
}

void Baseline::apply(Document& audit, const fs::path& root) const {
  Namer namer(audit, root);
  const auto accept = [&](Document& findings, std::multiset<std::string>& left) {
    for (Document& finding : findings) {
      if (const auto found = can_accept(finding) ? left.find(namer.entry_for(finding)) : left.end();
          found != left.end()) {
        left.erase(found);
        finding["level"] = name_of(report::Level::Note);
        finding["accepted"] = true;
        finding["message"] = "in the baseline: " + text_in(finding, "message");
      }
    }
  };
  std::multiset<std::string> left = accepted_;
  for (Document& job : audit.at("jobs")) {
    accept(job.at("findings"), left);
  }
  left = accepted_;
  accept(audit.at("findings"), left);
  audit["baseline"] = {{"accepted", accepted_.size() - left.size()}};
  if (is_complete(audit) && report::count_where(audit.at("findings"), "rule", "unaffected") == 0) {
    audit["baseline"]["gone"] = left.size();
  }
}

}  // namespace assay::audit
