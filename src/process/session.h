#pragma once

#include <memory>
#include <string_view>

#include "process/command.h"
#include "process/sandbox.h"

namespace assay::process {

/// A long-lived program that answers each line on its input with one line on its output.
class Session {
 public:
  Session(Sandbox& sandbox, const Command& command);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// The limits apply to each request afresh. While the program is `alive` afterwards, `out` is
  /// its answer, without the line end, and `err` what it wrote to standard error meanwhile.
  /// Otherwise the outcome says how it ended, and never counts as a success.
  Outcome ask(std::string_view line, const Limits& limits);
  bool alive() const { return child_ != nullptr; }
  /// Stops the program and all that it started.
  void close();

 private:
  std::unique_ptr<Child> child_;
};

}  // namespace assay::process
