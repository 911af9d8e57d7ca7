// A workspace with a C program in c/, its port in rust/, and a script test.sh.
#pragma once

#include <fmt/format.h>

#include "support/assay.h"

/// Values are read only on x86-64.
#ifdef __x86_64__
#define REQUIRE_VALUES() static_cast<void>(0)
#else
#define REQUIRE_VALUES() GTEST_SKIP() << "this processor records calls only"
#endif

namespace assay::test {

/// Prints twice its argument, fails on a negative one, and copies its input if it has none.
inline constexpr std::string_view doubling_c = R"(#include <stdio.h>
#include <stdlib.h>
int twice(int n) { return 2 * n; }
int main(int argc, char **argv) {
  if (argc < 2) { for (int c; (c = getchar()) != EOF;) putchar(c); return 0; }
  if (atoi(argv[1]) < 0) { fprintf(stderr, "%s: negative\n", argv[0]); return 3; }
  printf("%d\n", twice(atoi(argv[1])));
}
)";

/// Its port, with this for the body of `twice`.
inline std::string doubling_rust(std::string_view body = "2 * n") {
  return fmt::format(R"(fn twice(n: i32) -> i32 {{
    {}
}}
fn main() {{
    let args: Vec<String> = std::env::args().collect();
    if args.len() < 2 {{
        print!("{{}}", std::io::read_to_string(std::io::stdin()).unwrap());
        return;
    }}
    let n: i32 = args[1].parse().unwrap();
    if n < 0 {{
        eprintln!("{{}}: negative", args[0]);
        std::process::exit(3);
    }}
    println!("{{}}", twice(n));
}}
)",
                     body);
}

/// Where Rust comes through rustup, its toolchains lie in the real home.
inline void use_own_rust(Workspace& workspace) {
  workspace.set("RUSTUP_HOME",
                environment_variable("RUSTUP_HOME")
                    .value_or(environment_variable("HOME").value_or("") + "/.rustup"));
}

class Port : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("make");
    REQUIRE_TOOL("cargo");
    use_own_rust(workspace);
  }

  void write_c(std::string_view source) const {
    workspace.write("c/prog.c", source);
    workspace.write("c/Makefile", "CFLAGS = -O2\nLDLIBS = -pthread\nprog: prog.c\n");
  }

  void write_rust(std::string_view source, std::string_view library = "") const {
    workspace.write(library.empty() ? "rust/src/main.rs" : "rust/src/lib.rs", source);
    workspace.write(
        "rust/Cargo.toml",
        fmt::format(
            "[package]\nname = \"prog\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[workspace]\n{}",
            library.empty() ? "" : fmt::format("[lib]\ncrate-type = [\"{}\"]\n", library)));
  }

  void write_script(std::string_view text) const {
    workspace.write("test.sh", fmt::format("#!/bin/bash\n{}", text));
  }

  void write_pair(std::string_view body, std::string_view tests) const {
    write_c(doubling_c);
    write_rust(doubling_rust(body));
    write_script(tests);
  }

  /// With the sides that `sides` names: "c", "rust" or both.
  Reply run(const std::string& verb, std::vector<std::string> more = {},
            std::initializer_list<std::string> sides = {"c", "rust"}) const {
    more.insert(more.begin(),
                {"port", verb, "--tests", script, "--program", program_path, "--json"});
    for (const std::string& side : sides) {
      more.insert(more.end(), {"--" + side, side});
    }
    return workspace.run(more);
  }

  void copy_case(const std::string& name) {
    fs::copy(source_root() / "tests/cases/port" / name, workspace.path(),
             fs::copy_options::recursive);
    script = "base_test.sh";
  }

  static std::vector<std::string> results(const Reply& reply) {
    std::vector<std::string> found;
    for (const Json& test : reply.json.at("tests")) {
      found.push_back(test.at("result"));
    }
    return found;
  }

  static std::string first_suspect(const Reply& reply) {
    const Json suspects = reply.json.is_object() ? reply.json.at("suspects") : Json::array();
    return suspects.empty() ? "none: " + reply.out + reply.err
                            : suspects[0].at("function").get<std::string>();
  }

  Workspace workspace;
  std::string script = "test.sh";
  std::string program_path = "./c/prog";
};

}  // namespace assay::test
