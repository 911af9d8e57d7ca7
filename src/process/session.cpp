#include "process/session.h"

#include <cassert>

#include "process/child.h"

namespace assay::process {

Session::Session(Sandbox& sandbox, const Command& command) : child_(sandbox.start(command, true)) {}

Session::~Session() = default;

Outcome Session::ask(std::string_view line, const Limits& limits) {
  assert(alive());
  // Held here, so that an exception also stops a program that is half-way through an answer.
  std::unique_ptr<Child> child = std::move(child_);
  child->send(line);
  child->send("\n");
  Outcome outcome = child->wait(Child::Until::Line, limits);
  if (child->running()) {
    outcome.out.resize(outcome.out.find('\n'));
    child_ = std::move(child);
  } else if (outcome.succeeded()) {
    outcome.code = 1;
  }
  return outcome;
}

void Session::close() { child_.reset(); }

}  // namespace assay::process
