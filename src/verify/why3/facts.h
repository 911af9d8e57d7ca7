// What each goal rests on. Declarations and goals are the nodes of one graph, in which a `clone`
// copies the nodes of a module as Why3 copies its declarations. Names are matched without their
// qualifiers, which can add an edge but never lose one.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "verify/why3/modules.h"

namespace assay::verify::why3 {

using Keys = std::set<std::string>;

struct Goal {
  std::string module;
  std::string name;
  /// Line 0 unless Why3 places it in the file itself.
  int line = 0;
  int column = 0;
  bool proved = false;
  /// The doubtful premises that its proof uses. If not known, any may have been used.
  std::optional<Keys> uses;
};

struct File {
  /// As imports name it.
  std::string name;
  Source source;
  std::vector<Module> modules;
  /// Part of Why3's own library, whose declarations count as true.
  bool standard = false;
  std::vector<Goal> goals;
};

struct Standing {
  Place place;
  /// The declaration that states the goal, unless a `clone` brought it about.
  const Declaration* declaration = nullptr;
  std::vector<Assumption> assumptions;
  /// Down to another goal that was not proved; empty if there is none.
  std::vector<Link> unproved;
  /// The premises in its task that rest on an assumption, and on a goal that was not proved.
  Keys assumed_premises;
  Keys unproved_premises;
  /// A `meta` has changed its task, so a model of that shows nothing.
  bool weakened = false;
};

/// One for each goal of the last file. Each file must come after those that it imports.
std::vector<Standing> assess(const std::deque<File>& files);

}  // namespace assay::verify::why3
