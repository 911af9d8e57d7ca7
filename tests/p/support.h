#pragma once

#include <fmt/format.h>

#include "support/assay.h"

namespace assay::test {

inline fs::path p_case(std::string_view name) { return source_root() / "tests/cases/p" / name; }

class Model : public Workspace {
 public:
  explicit Model(std::string_view source) { write("m.p", source); }

  /// With few schedules, since the tests' build is not optimised.
  Reply test(std::vector<std::string> arguments = {}) const {
    if (std::ranges::count(arguments, "-s") == 0) {
      arguments.insert(arguments.begin(), {"-s", "60"});
    }
    arguments.insert(arguments.begin(), {"test", "--json"});
    return run(arguments);
  }
};

/// A machine `Main` that runs these statements.
inline std::string main_that(std::string_view statements, std::string_view members = "") {
  return fmt::format("machine Main {{ {} start state S {{ entry {{\n{}\n}} }} }}\n", members,
                     statements);
}

inline const Json& first_test(const Reply& reply) {
  EXPECT_TRUE(reply.json.contains("tests")) << reply.err;
  return reply.json.at("tests").at(0);
}

}  // namespace assay::test
