#include "verify/agda/agda.h"

#include <optional>

#include "verify/agda/checker.h"

namespace assay::verify {
namespace agda {
namespace {

class AgdaProver final : public Prover {
 public:
  explicit AgdaProver(Context& context) : context_(context), toolchain_(find_toolchain(context)) {}

  std::span<const Unit> plan(std::span<const fs::path> files) override {
    Libraries& libraries =
        libraries_.emplace(files, toolchain_.data_folder / builtin_folder, toolchain_.version);
    plan_ = plan_modules(context_, files, libraries, toolchain_.version);
    const Digest binary = context_.fingerprint(toolchain_.tool.program);
    for (Unit& unit : plan_.units) {
      unit.key = digest_parts({binary, unit.key});
    }
    return plan_.units;
  }

  std::optional<Checked> check(UnitId unit) override {
    Checked checked;
    if (!plan_.modules[unit.index].is_prebuilt()) {
      checked = check_module({context_, toolchain_, plan_, builds_}, unit);
    }
    checked.tool = "agda " + toolchain_.version;
    return checked;
  }

  std::vector<fs::path> artefacts(UnitId unit) override { return builds_.files(unit); }

 private:
  Context& context_;
  Toolchain toolchain_;
  std::optional<Libraries> libraries_;
  Plan plan_;
  Builds builds_{plan_};
};

}  // namespace
}  // namespace agda

std::unique_ptr<Prover> make_agda_prover(Context& context) {
  return std::make_unique<agda::AgdaProver>(context);
}

}  // namespace assay::verify
