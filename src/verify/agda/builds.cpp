#include "verify/agda/builds.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace assay::verify::agda {

fs::path Builds::record(UnitId unit) {
  return folder_.get([] { return process::Scratch(); }).path() / fmt::format("{}.json", unit.index);
}

void Builds::save(UnitId unit, const Build& build, const fs::path& interface) {
  nlohmann::json facts{{"mode", build.mode}, {"stuck", build.is_stuck}};
  if (build.refusal) {
    facts["refusal"] = build.refusal->text;
    facts["line"] = build.refusal->place.line;
  }
  write_file(record(unit), facts.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  process::take_file(interface, own_interface(unit));
}

Build Builds::load(UnitId unit) {
  Build build;
  if (plan_.modules[unit.index].is_prebuilt()) {
    return build;
  }
  const nlohmann::json facts = nlohmann::json::parse(read_file(record(unit)));
  facts.at("mode").get_to(build.mode);
  facts.at("stuck").get_to(build.is_stuck);
  if (facts.contains("refusal")) {
    build.refusal = {{plan_.units[unit.index].path.string(), facts.at("line").get<int>(), 0},
                     facts.at("refusal").get<std::string>()};
  }
  return build;
}

fs::path Builds::interface(UnitId unit) {
  const Module& module = plan_.modules[unit.index];
  if (module.is_prebuilt()) {
    return module.interface;
  }
  return fs::exists(own_interface(unit)) ? own_interface(unit) : fs::path();
}

bool Builds::is_safe(UnitId unit) {
  const Module& module = plan_.modules[unit.index];
  if (!module.is_prebuilt()) {
    return load(unit).mode == Mode::Safe;
  }
  const bool is_builtin = module.library->origin == Library::Origin::Builtin;
  return module.asks_for_safe() || (is_builtin && module.name.starts_with("Agda.Primitive"));
}

}  // namespace assay::verify::agda
