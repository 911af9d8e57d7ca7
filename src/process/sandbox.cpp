#include "process/sandbox.h"

#include <algorithm>
#include <array>
#include <system_error>

#include "base/error.h"
#include "base/text.h"
#include "process/child.h"
#include "process/confinement.h"
#include "process/disk.h"
#include "process/overhearing.h"
#include "process/scratch.h"

namespace assay::process {
namespace {

/// Programs and libraries, with the few files of /etc that they need in order to start.
constexpr std::array system_paths{"/usr",
                                  "/bin",
                                  "/sbin",
                                  "/lib",
                                  "/lib64",
                                  "/nix/store",
                                  "/gnu/store",
                                  "/etc/ld.so.cache",
                                  "/etc/alternatives",
                                  "/etc/ocamlfind.conf",
                                  "/etc/findlib.conf"};

/// Those that exist, without any that another already covers.
std::vector<fs::path> readable_paths(const Command& command) {
  std::vector<fs::path> wanted(system_paths.begin(), system_paths.end());
  wanted.push_back(command.program);
  for (const fs::path& path : command.readable) {
    wanted.push_back(path.lexically_normal());
  }
  std::ranges::sort(wanted);
  std::vector<fs::path> paths;
  for (fs::path& path : wanted) {
    std::error_code absent;
    if ((paths.empty() || !is_within(path, paths.back())) && fs::exists(path, absent)) {
      paths.push_back(std::move(path));
    }
  }
  return paths;
}

Launch plan_launch(const Command& command, SandboxKind kind) {
  Launch plan{.arguments = {command.program}, .folder = command.folder, .limits = command.limits};
  plan.arguments.insert(plan.arguments.end(), command.arguments.begin(), command.arguments.end());
  auto environment = command.environment;
  environment.insert({
      {"PATH", command.program.parent_path().string() + ":/usr/local/bin:/usr/bin:/bin"},
      {"HOME", command.folder},
      {"TMPDIR", command.folder},
      {"LC_ALL", "C.UTF-8"},
  });
  for (const auto& [name, value] : environment) {
    plan.environment.push_back(fmt::format("{}={}", name, value));
  }
  if (kind == SandboxKind::Bubblewrap) {
    confine_with_bubblewrap(plan, readable_paths(command), command.temporary);
  } else if (kind == SandboxKind::Landlock) {
    confine_with_landlock(plan, readable_paths(command));
  }
  return plan;
}

fs::path input_of(const Command& command) {
  return command.input.empty() ? "/dev/null" : command.input;
}

}  // namespace

std::string_view name_of(SandboxKind kind) {
  constexpr std::array<std::string_view, 4> names{"auto", "bubblewrap", "landlock", "none"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string obstacle_to(SandboxKind kind) {
  const Scratch scratch;
  const Command probe{.program = "/bin/sh", .arguments = {"-c", ":"}, .folder = scratch.path()};
  try {
    const Outcome outcome =
        Child(plan_launch(probe, kind), input_of(probe)).wait(Child::Until::End, probe.limits);
    if (outcome.succeeded()) {
      return {};
    }
    return outcome.err.empty() ? "a trial run " + describe(outcome, probe.limits)
                               : std::string(trim(outcome.err));
  } catch (const Error& error) {
    return error.what();
  }
}

SandboxKind Sandbox::kind() {
  return kind_.get([&] {
    if (wanted_ == SandboxKind::None) {
      return wanted_;
    }
    std::string obstacles;
    for (const SandboxKind kind : {SandboxKind::Bubblewrap, SandboxKind::Landlock}) {
      if (wanted_ == SandboxKind::Automatic || wanted_ == kind) {
        const std::string obstacle = obstacle_to(kind);
        if (obstacle.empty()) {
          return kind;
        }
        obstacles += fmt::format("\n  {}: {}", name_of(kind), obstacle);
      }
    }
    throw Error(
        "no sandbox works here:{}\nWhat assay checks are programs. If you trust these, pass "
        "--no-sandbox.",
        obstacles);
  });
}

std::unique_ptr<Child> Sandbox::start(const Command& command, bool conversational) {
  return std::make_unique<Child>(plan_launch(command, kind()),
                                 conversational ? std::nullopt : std::optional(input_of(command)));
}

Outcome Sandbox::run(const Command& command) {
  Outcome outcome = start(command, false)->wait(Child::Until::End, command.limits);
  require_disk_had_room(outcome);
  if (kind() == SandboxKind::Bubblewrap && outcome.exited() && outcome.code == 1 &&
      outcome.err.starts_with("bwrap: ")) {
    throw Error("cannot start {}: {}", command.program.string(), shorten(trim(outcome.err), 500));
  }
  Overhearing::tell(outcome.out, outcome.err,
                    outcome.exited() ? std::optional(outcome.code) : std::nullopt);

  return outcome;
}

}  // namespace assay::process
