#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "verify/context.h"
#include "verify/coq/project.h"

namespace assay::verify::coq {

enum class Program : std::uint8_t { Compiler, Checker, Toplevel };
enum class Helper : std::uint8_t { Auditor, Server };

/// The Coq or Rocq on PATH, with its libraries.
class Installation {
 public:
  /// Throws if there is none.
  explicit Installation(Context& context);

  /// Covers the programs, and which libraries are installed.
  const std::string& key() const { return key_; }
  const std::string& description() const { return description_; }
  /// Those that take precedence come last.
  const std::vector<Root>& roots() const { return roots_; }
  /// Whether the axioms of this compiled library are the standard library's logical ones.
  bool has_standard_axioms(const fs::path& library) const;
  /// Whether the standard library has this very source, compiled, under this file name.
  bool has_copy_of(const fs::path& source);

  std::string name_of(Program program) const;
  process::Command command(Program program, std::vector<std::string> arguments,
                           const fs::path& folder) const;

  /// Whether the helpers of runtime/coq can be built against this Coq.
  bool supports_helpers() const { return ocamlfind_.has_value(); }
  /// Builds the helper on first need.
  process::Command command(Helper helper, std::vector<std::string> arguments,
                           const fs::path& folder);

 private:
  void read_environment();
  void find_libraries();
  void find_ocaml();
  process::Command with_libraries(const process::Tool& tool, std::vector<std::string> arguments,
                                  const fs::path& folder) const;
  /// Empty if the tool fails.
  std::string ask(const process::Tool& tool, const std::vector<std::string>& arguments) const;
  std::vector<std::string> words_for(Program program, std::vector<std::string> arguments) const;
  const process::Tool& tool_for(Program program) const;
  fs::path build(Helper helper, const process::Tool& ocamlfind);

  Context& context_;
  process::Tool compiler_;
  std::map<Program, process::Tool> companions_;
  std::optional<process::Tool> ocamlfind_;
  std::map<std::string, std::string> environment_;
  std::vector<fs::path> readable_;
  std::vector<Root> roots_;
  std::vector<fs::path> standard_folders_;
  std::string key_;
  std::string description_;
  Lazy<std::multimap<std::string, fs::path>> standard_sources_;
  std::array<Lazy<fs::path>, 2> helpers_;
};

}  // namespace assay::verify::coq
