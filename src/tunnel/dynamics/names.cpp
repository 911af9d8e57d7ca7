#include "tunnel/dynamics/names.h"

#include "base/text.h"

namespace assay::tunnel {
namespace {

std::vector<std::string_view> short_names(std::string_view id, Grain grain) {
  if (grain == Grain::Function) {
    const std::string_view within = id.substr(id.find("::") + 2);
    return {within, within.substr(within.find_last_of(".:") + 1)};
  }
  const std::string_view name = id.substr(id.rfind('/') + 1);
  // A header is its source file's interface, and does not run.
  const bool is_header = source::last_part(name).starts_with('h');
  return {name, is_header ? name : name.substr(0, name.rfind('.'))};
}

}  // namespace

UnitNames::UnitNames(const Graph& graph) {
  for (UnitIndex unit = 0; unit < graph.units.size() && graph.origin == Origin::Source; ++unit) {
    for (const std::string_view name : short_names(graph.units[unit].id, graph.grain)) {
      if (auto& known = units_.try_emplace(name, unit).first->second; known != unit) {
        known.reset();
      }
    }
  }
  for (UnitIndex unit = 0; unit < graph.units.size(); ++unit) {
    units_[graph.units[unit].id] = unit;
  }
}

std::optional<UnitIndex> UnitNames::find(std::string_view name) const {
  // A Rust path begins with its crate and modules, where an id has a file.
  while (!units_.contains(name) && contains(name, "::")) {
    name.remove_prefix(name.find("::") + 2);
  }
  const auto found = units_.find(name);
  return found == units_.end() ? std::nullopt : found->second;
}

}  // namespace assay::tunnel
