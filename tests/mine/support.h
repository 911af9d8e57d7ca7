#pragma once

#include "p/support.h"

namespace assay::test {

/// Mines the ticket lock, with few schedules since the tests' build is not optimised.
class Mine : public Workspace {
 public:
  Reply mine(std::vector<std::string> arguments,
             const fs::path& project = p_case("ticket_lock")) const {
    if (std::ranges::count(arguments, "-s") == 0) {
      arguments.insert(arguments.end(), {"-s", "100"});
    }
    arguments.insert(arguments.begin(), {"mine", "--json", project});
    return run(arguments);
  }

  Reply check(std::string_view candidates, std::vector<std::string> arguments = {}) const {
    write("c.p", candidates);
    arguments.insert(arguments.end(), {"--candidates", "c.p", "--no-rank"});
    return mine(arguments);
  }
};

inline const Json& candidate(const Reply& reply, std::string_view name) {
  for (const Json& one : reply.json.at("candidates")) {
    if (one.at("name").get<std::string>() == name) {
      return one;
    }
  }
  throw std::runtime_error(fmt::format("no candidate {} in {}{}", name, reply.out, reply.err));
}

inline std::string verdict_of(const Reply& reply, std::string_view name) {
  return candidate(reply, name).at("verdict");
}

/// A monitor that runs these statements on each grant `g`.
inline std::string on_grant(std::string_view name, std::string_view statements) {
  return fmt::format(
      "spec {} observes eGrant {{\n  var seen: set[int];\n  start state S {{\n"
      "    on eGrant do (g: tTicket) {{ {} }}\n  }}\n}}\n",
      name, statements);
}

}  // namespace assay::test
