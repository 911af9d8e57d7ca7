// What a change can affect. It is judged from text alone, and errs towards too much.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "mutate/changes.h"

namespace assay::audit {

class Reach {
 public:
  /// `stand_ins` are folders on which any package may depend. Throws as `mutate::Changes` does.
  Reach(const fs::path& folder, const std::string& revision, std::vector<fs::path> stand_ins);

  /// Of a proof, a Move.toml, a .pproj or any other file.
  bool touches(const fs::path& file) const;

 private:
  void add_links(std::set<fs::path>& files) const;
  void follow_mentions(std::set<fs::path> newest);
  bool is_unsettled(const fs::path& path) const;
  bool has_change_within(const fs::path& path) const;
  bool touches_package(const fs::path& manifest, std::set<fs::path>& seen) const;

  mutate::Changes changes_;
  std::vector<fs::path> stand_ins_;
  /// Each link of the repository, and the next step on its way.
  std::map<fs::path, fs::path> links_;
  /// With those that are gone, and the links to them.
  std::set<fs::path> changed_;
  /// The changed files, and the proofs that name one of these, however indirectly.
  std::set<fs::path> affected_;
  /// Everything beneath these is affected.
  std::set<fs::path> unsettled_;
  /// A submodule has changed. git names only its folder, so any proof may be affected.
  bool hides_names_ = false;
};

}  // namespace assay::audit
