#pragma once

#include <fmt/format.h>

#include "base/error.h"
#include "support/assay.h"

namespace assay::test {

using ::testing::AllOf;

inline fs::path move_case(std::string_view name) {
  return source_root() / "tests/cases/move" / name;
}

inline std::string manifest(std::string_view name, std::string_view rest = {}) {
  return fmt::format("[package]\nname = \"{}\"\nversion = \"1.0.0\"\n{}", name, rest);
}

/// Makes the workspace a package of one file, which may use the cases' standard library.
inline void write_package(const Workspace& work, std::string_view source) {
  work.write("Move.toml", manifest("Case", fmt::format("[dependencies]\nStd = {{ local = '{}' }}\n",
                                                       move_case("std").string())));
  work.write("sources/case.move", source);
}

/// `assay test --json`, with these arguments.
inline Reply run_tests(const Workspace& work, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(), {"test", "--json"});
  return work.run(arguments);
}

inline const Json& test_job(const Reply& reply) {
  if (!reply.json.is_object()) {
    throw Error("assay gave status {} and no JSON: {}{}", reply.status, reply.out, reply.err);
  }
  if (!reply.json.contains("jobs")) {
    return reply.json;
  }
  for (const Json& job : reply.json.at("jobs")) {
    if (job.at("job") == "test") {
      return job;
    }
  }
  throw Error("no test job in {}", reply.out);
}

/// Each as "result name".
inline std::vector<std::string> results_of(const Reply& reply) {
  std::vector<std::string> results;
  for (const Json& test : test_job(reply).at("tests")) {
    results.push_back(fmt::format("{} {}", test.value("result", ""), test.value("name", "")));
  }
  return results;
}

/// Expects status 2, no result, and a message that holds all of these.
inline void expect_refusal(const Reply& reply, std::initializer_list<std::string_view> parts) {
  EXPECT_EQ(reply.status, 2) << reply.out << reply.err;
  EXPECT_THAT(reply.out, IsEmpty());
  for (const std::string_view part : parts) {
    EXPECT_THAT(reply.err, HasSubstr(std::string(part)));
  }
}

}  // namespace assay::test
