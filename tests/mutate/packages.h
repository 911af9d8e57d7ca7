// Small Move packages, and ways to look at their mutants.
#pragma once

#include <fmt/format.h>

#include "support/assay.h"

namespace assay::test {

inline constexpr std::string_view vault = R"(module 0x42::vault {
    struct Config has key { admin: address }
    const ADMIN: address = @0xA;
    fun require_admin(who: address) acquires Config {
        assert!(borrow_global<Config>(ADMIN).admin == who, 7);
    }
    public fun open(admin: &signer) {
        move_to(admin, Config { admin: ADMIN });
    }
    public fun withdraw(who: address, balance: u64, amount: u64): u64 acquires Config {
        require_admin(who);
        if (amount > balance) amount = balance;
        balance - amount
    }
    public fun unused(x: u8): u8 { x + 1 }

    #[test(admin = @0xA)]
    fun pays(admin: signer) acquires Config {
        open(&admin);
        assert!(withdraw(@0xA, 10, 3) == 7, 0);
    }
    #[test(admin = @0xA)]
    fun caps(admin: signer) acquires Config {
        open(&admin);
        assert!(withdraw(@0xA, 10, 30) == 0, 0);
    }
}
)";

class MovePackage : public Workspace {
 public:
  explicit MovePackage(std::string_view source) {
    write("Move.toml", "[package]\nname = \"Sample\"\nversion = \"1.0.0\"\n");
    write("sources/m.move", source);
  }

  Reply mutate(std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.begin(), {"mutate", "--json"});
    return run(arguments);
  }
};

/// Each as "original => replacement: status". Line 0 stands for all.
inline std::vector<std::string> mutants_in(const Reply& reply, int line = 0) {
  std::vector<std::string> all;
  EXPECT_TRUE(reply.json.contains("mutants")) << reply.err;
  for (const Json& mutant : reply.json.at("mutants")) {
    if (line == 0 || mutant.at("line") == line) {
      all.push_back(fmt::format("{} => {}: {}", mutant.at("original").get<std::string>(),
                                mutant.at("replacement").get<std::string>(),
                                mutant.at("status").get<std::string>()));
    }
  }
  return all;
}

inline std::set<std::string> values_of(const Reply& reply, const char* field) {
  std::set<std::string> values;
  for (const Json& mutant : reply.json.at("mutants")) {
    values.insert(mutant.at(field));
  }
  return values;
}

/// The first with this replacement on the line.
inline const Json& mutant_at(const Reply& reply, int line, std::string_view replacement) {
  const Json& all = reply.json.at("mutants");
  const auto found = std::ranges::find_if(all, [&](const Json& one) {
    return one.at("line") == line && one.at("replacement") == replacement;
  });
  return all.at(found - all.begin());
}

inline std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  return std::string(text).replace(text.find(from), from.size(), to);
}

}  // namespace assay::test
