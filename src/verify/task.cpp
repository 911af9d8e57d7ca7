#include "verify/task.h"

#include <fmt/format.h>

namespace assay::verify {

Checked blocked_by(const Unit& import, const Problem& refusal) {
  constexpr std::string_view rule = "import-failed";
  Problem problem = refusal;
  // Down a chain of imports, all name the file that is at fault.
  if (refusal.rule != rule) {
    problem.rule = rule;
    problem.message = fmt::format("rests on {}, which is {}: {}", import.path.filename().string(),
                                  name_of(refusal.verdict), refusal.message);
    if (problem.place.file.empty()) {
      problem.place.file = import.path;
    }
  }
  return failure(std::move(problem));
}

}  // namespace assay::verify
