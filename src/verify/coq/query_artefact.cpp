// A second process loads the compiled library, without importing it, and is asked about each of
// its constants. Every answer goes to a file of its own, so a command that fails leaves no answer.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "verify/coq/graph.h"
#include "verify/coq/sentences.h"

namespace assay::verify::coq {
namespace {

bool is_qualified_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(split(name, "."), is_identifier);
}

class Inquiry {
 public:
  Inquiry(const Workshop& shop, UnitId unit)
      : shop_(shop),
        library_(shop.target(unit).library),
        graph_{.members = {{.unit = unit}}, .sees_into_modules = false} {
    const Root place{shelf_.path(), ""};
    if (const auto file = library_under(place, library_)) {
      fs::create_directories(file->parent_path());
      fs::copy_file(shop.tree.artefact(unit), *file);
    }
  }

  Graph run() {
    if (!shop_.target(member().unit).group->project.plugin_folders.empty()) {
      member().problems.push_back({.verdict = Verdict::Conditional,
                                   .rule = "plugin",
                                   .message = "the audit had to load the project's own plugins"});
    }
    list_contents();
    if (!member().nodes.empty() && locate(ask_for_bundle())) {
      ask_for_each();
    }
    return std::move(graph_);
  }

 private:
  Member& member() { return graph_.members.front(); }

  /// One answer for each command; empty where it failed.
  std::vector<std::string> ask(const std::vector<std::string>& commands) {
    std::string script =
        fmt::format("Require {}.\nSet Printing Width 100000.\nSet Printing Depth 20.\n", library_);
    for (std::size_t index = 0; index < commands.size(); ++index) {
      script += fmt::format("Redirect \"{}\" {}.\n", index, commands[index]);
    }
    const process::Scratch scratch;
    std::vector<std::string> words = shop_.tree.options(member().unit);
    words.insert(words.end(), {"-Q", shelf_.path(), "", "-top", "AssayAudit"});
    process::Command command =
        shop_.coq.command(Program::Toplevel, std::move(words), scratch.path());
    command.readable.insert(command.readable.end(), {shop_.tree.path(), shelf_.path()});
    command.input = scratch.path() / "script";
    write_file(command.input, script);
    const process::Outcome outcome = shop_.context.sandbox().run(command);
    if (!outcome.succeeded()) {
      throw Error("{}",
                  no_answer(shop_.coq.name_of(Program::Toplevel), outcome, command.limits).message);
    }
    std::vector<std::string> answers(commands.size());
    for (std::size_t index = 0; index < commands.size(); ++index) {
      const fs::path file = scratch.path() / fmt::format("{}.out", index);
      if (fs::is_regular_file(fs::symlink_status(file))) {
        answers[index] = trim(read_file(file));
      }
    }
    return answers;
  }

  void add_library(std::string_view name) {
    std::vector<Root> roots = shop_.coq.roots();
    std::ranges::move(shop_.tree.roots(member().unit), std::back_inserter(roots));
    std::ranges::reverse(roots);
    for (const Root& root : roots) {
      if (const auto file = library_under(root, name); file && fs::exists(*file)) {
        member().libraries.push_back(graph_.libraries.size());
        graph_.libraries.push_back({std::string(name), *file});
        return;
      }
    }
    throw Error("cannot find the library {}", name);
  }

  void list_contents() {
    const auto answers = ask({"Print Libraries", "Print Namespace " + library_});
    const auto loaded = split_lines(answers[0]);
    if (std::ranges::count(loaded, library_, trim) == 0 ||
        !answers[1].starts_with(library_ + ':')) {
      throw Error("{} could not load the compiled file", shop_.coq.name_of(Program::Toplevel));
    }
    graph_.libraries.push_back({library_, shop_.tree.artefact(member().unit)});
    member().libraries.push_back(0);
    for (const std::string_view line : loaded) {
      if (is_qualified_name(trim(line)) && trim(line) != library_) {
        add_library(trim(line));
      }
    }
    for (const std::string_view line :
         split_lines(std::string_view(answers[1]).substr(library_.size() + 1))) {
      const std::string_view label = line.substr(0, line.find(':'));
      if (label.size() < line.size() && is_qualified_name(label)) {
        member().nodes.push_back(node_named(fmt::format("{}.{}", library_, label)));
      }
    }
  }

  std::size_t node_named(const std::string& name) {
    const auto [known, is_new] = by_name_.try_emplace(name, graph_.nodes.size());
    if (is_new) {
      Node node{.name = name, .origin = name};
      std::size_t longest = 0;
      for (std::size_t index = 0; index < graph_.libraries.size(); ++index) {
        const std::string& library = graph_.libraries[index].name;
        if (name.starts_with(library + '.') && library.size() > longest) {
          longest = library.size();
          node.origin_library = index;
        }
      }
      graph_.nodes.push_back(std::move(node));
    }
    return known->second;
  }

  /// The lines that each name an assumption. Throws unless the answer is one of the known kinds.
  static std::vector<std::string> assumptions_in(const std::string& answer) {
    std::vector<std::string> lines;
    bool is_list = false;
    for (const std::string_view line : split_lines(answer)) {
      if (line == "Axioms:" || line == "Theory:") {
        is_list = true;
      } else if (is_list && !line.empty() && line[0] != ' ' && !line.starts_with("used in ")) {
        lines.emplace_back(line);
      }
    }
    if (lines.empty() && !answer.ends_with("Closed under the global context")) {
      throw Error("Print Assumptions gave no answer");
    }
    return lines;
  }

  static std::string subject_of(const std::string& line) { return line.substr(0, line.find(' ')); }

  /// Each query walks all that lies beneath it, so the first is for all constants at once.
  std::vector<std::string> ask_for_bundle() {
    std::vector<std::string> commands;
    std::string bundle = "Definition assay_bundle :=";
    for (const std::size_t node : member().nodes) {
      const std::string& name = graph_.nodes[node].name;
      commands.push_back(
          fmt::format("Check (ltac:(let t := type of (@{}) in exact t) : Prop)", name));
      bundle += fmt::format(" let _ := @{} in", name);
    }
    commands.insert(commands.end(), {bundle + " Prop", "Print Assumptions assay_bundle"});
    const auto answers = ask(commands);
    for (std::size_t at = 0; at < member().nodes.size(); ++at) {
      graph_.nodes[member().nodes[at]].nature =
          answers[at].empty() ? Node::Nature::Data : Node::Nature::Proof;
    }
    return assumptions_in(answers.back());
  }

  /// Coq prints the shortest name, which does not say whose the axiom is. True if any is not
  /// standard.
  bool locate(const std::vector<std::string>& lines) {
    std::vector<std::string> commands;
    commands.reserve(lines.size());
    for (const std::string& line : lines) {
      commands.push_back("Locate Term " +
                         (is_qualified_name(subject_of(line)) ? subject_of(line) : "Prop"));
    }
    const auto answers = lines.empty() ? commands : ask(commands);
    std::vector<std::string> standard;
    for (std::size_t at = 0; at < lines.size(); ++at) {
      const auto words = split(answers[at]);
      const bool found = words.size() > 1 && (words[0] == "Constant" || words[0] == "Inductive");
      const std::size_t index = node_named(found ? std::string(words[1]) : lines[at]);
      by_subject_[subject_of(lines[at])] = index;
      Node& node = graph_.nodes[index];
      const std::string_view said =
          trim(std::string_view(lines[at]).substr(subject_of(lines[at]).size()));
      if (!found || (!said.empty() && !said.starts_with(':'))) {
        node.disabled_checks = "Coq says: " + lines[at];
      } else {
        node.form = Node::Form::Assumed;
      }
      if (node.disabled_checks.empty() &&
          shop_.coq.has_standard_axioms(graph_.libraries[node.origin_library].file)) {
        standard.push_back(node.name);
      }
    }
    if (!standard.empty() && standard.size() == lines.size()) {
      member().problems.push_back(
          {.verdict = Verdict::Proved,
           .rule = "standard-axioms",
           .message = fmt::format("the file uses {}", fmt::join(standard, ", "))});
    }
    return standard.size() < lines.size();
  }

  void ask_for_each() {
    std::vector<std::string> commands;
    for (const std::size_t node : member().nodes) {
      commands.push_back("Print Assumptions " + graph_.nodes[node].name);
    }
    const auto answers = ask(commands);
    for (std::size_t at = 0; at < answers.size(); ++at) {
      for (const std::string& line : assumptions_in(answers[at])) {
        const auto used = by_subject_.find(subject_of(line));
        if (used == by_subject_.end()) {
          throw Error("Print Assumptions gave answers that disagree, about {}", subject_of(line));
        }
        graph_.nodes[member().nodes[at]].uses.push_back(used->second);
      }
    }
  }

  const Workshop& shop_;
  const std::string& library_;
  /// Holds the compiled file under its logical name.
  process::Scratch shelf_;
  Graph graph_;
  std::map<std::string, std::size_t> by_name_;
  std::map<std::string, std::size_t> by_subject_;
};

}  // namespace

Graph query_artefact(const Workshop& shop, UnitId unit) {
  try {
    return Inquiry(shop, unit).run();
  } catch (const Error& error) {
    return {.members = {{.unit = unit,
                         .problems = {{.verdict = Verdict::Unknown,
                                       .rule = "no-answer",
                                       .message = error.what()}}}}};
  }
}

}  // namespace assay::verify::coq
