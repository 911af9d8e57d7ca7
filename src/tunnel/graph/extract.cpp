#include "tunnel/graph/extract.h"

#include <boost/unordered/unordered_flat_set.hpp>

namespace assay::tunnel {
namespace {

using source::FileIndex;

std::uint64_t content_of(const source::Function& function) {
  return hash_of(function.name) + function.parameters.size();
}

class Builder {
 public:
  Builder(const source::Project& project, Grain grain)
      : project_(project),
        graph_{.origin = Origin::Source, .grain = grain, .files = {project.root}} {
    for (const source::File& file : project.files) {
      graph_.files.push_back(project.root / file.path);
    }
    for (const source::CallLink& call : project.calls) {
      if (!call.mismatch.empty()) {
        graph_.mismatches.push_back({project.place(call.from.file, call.at), call.mismatch});
      }
    }
  }

  Graph of_functions() {
    std::vector<UnitIndex> firsts;
    for (FileIndex file = 0; file < project_.files.size(); ++file) {
      firsts.push_back(static_cast<UnitIndex>(graph_.units.size()));
      const auto& functions = project_.files[file].facts.functions;
      std::vector<std::string> ids = function_ids(project_.files[file]);
      for (std::size_t at = 0; at < ids.size(); ++at) {
        graph_.units.push_back({std::move(ids[at]), 1.0 / static_cast<double>(ids.size()),
                                content_of(functions[at]), site(file, functions[at].at)});
        graph_.signatures.push_back({functions[at].parameters, functions[at].results});
        std::erase(graph_.signatures.back().aperture, "");
      }
    }
    for (const source::CallLink& call : project_.calls) {
      graph_.edges.push_back({firsts[call.from.file] + call.from.function,
                              firsts[call.to.file] + call.to.function, EdgeKind::Eager,
                              !call.mismatch.empty(), site(call.from.file, call.at)});
    }
    return std::move(graph_);
  }

  Graph of_groups() {
    const std::vector<UnitIndex> unit_of = add_groups();
    boost::unordered_flat_set<std::pair<UnitIndex, UnitIndex>> mismatched;
    for (const source::CallLink& call : project_.calls) {
      if (!call.mismatch.empty()) {
        mismatched.emplace(unit_of[call.from.file], unit_of[call.to.file]);
      }
    }
    // One statement may reach several files of a package.
    boost::unordered_flat_set<std::tuple<FileIndex, UnitIndex, int, int, EdgeKind>> seen;
    for (const source::ImportLink& link : project_.imports) {
      const UnitIndex from = unit_of[link.from];
      const UnitIndex to = unit_of[link.to];
      if ((from != to || graph_.grain == Grain::File) &&
          seen.emplace(link.from, to, link.at.line, link.at.column, link.kind).second) {
        graph_.edges.push_back(
            {from, to, link.kind, mismatched.contains({from, to}), site(link.from, link.at)});
      }
    }
    return std::move(graph_);
  }

 private:
  static Site site(FileIndex file, source::Position at) { return {file + 1, at.line, at.column}; }

  std::string group_of(const source::File& file) const {
    if (graph_.grain == Grain::File) {
      return file.path;
    }
    const std::string folder = fs::path(file.path).parent_path();
    // Go's external tests are a package of their own, so that they can close no cycle.
    return (folder.empty() ? "." : folder) + (file.facts.package.ends_with("_test") ? "_test" : "");
  }

  /// Gives each file's unit.
  std::vector<UnitIndex> add_groups() {
    std::map<std::string, std::vector<FileIndex>> groups;
    for (FileIndex file = 0; file < project_.files.size(); ++file) {
      groups[group_of(project_.files[file])].push_back(file);
    }
    std::vector<UnitIndex> unit_of(project_.files.size());
    for (const auto& [id, files] : groups) {
      Unit unit{.id = id, .site = site(files.front(), {})};
      std::size_t functions = 0;
      for (const FileIndex file : files) {
        unit_of[file] = static_cast<UnitIndex>(graph_.units.size());
        const source::Facts& facts = project_.files[file].facts;
        functions += facts.functions.size();
        std::ranges::for_each(facts.functions, [&](auto& one) { unit.content += content_of(one); });
        std::ranges::for_each(facts.types, [&](auto& one) { unit.content += hash_of(one.name); });
      }
      unit.frequency = 1.0 / static_cast<double>(std::max<std::size_t>(functions, 1));
      graph_.units.push_back(std::move(unit));
    }
    return unit_of;
  }

  const source::Project& project_;
  Graph graph_;
};

}  // namespace

Graph graph_of(source::Project project, Grain grain) {
  Builder builder(project, grain);
  Graph graph = grain == Grain::Function ? builder.of_functions() : builder.of_groups();
  graph.coverage = std::move(project.coverage);
  return graph;
}

}  // namespace assay::tunnel
