// A scratch copy of the user's folders, and a sandbox to build and run in.
//
// Both sides are built and run at one path, in turn, so that paths in their output agree.
#pragma once

#include "port/options.h"
#include "process/sandbox.h"
#include "process/scratch.h"

namespace assay::port {

using Environment = std::map<std::string, std::string>;

/// The folder of libtracer.so. Throws if that is missing.
fs::path tracer_folder();

/// As a shell would want it: no byte order mark, and no carriage return before a line feed.
std::string read_script(const fs::path& file);

class Workbench {
 public:
  explicit Workbench(const Options& options);

  const Options& options() const { return options_; }
  /// The user's folder that `tree` mirrors.
  const fs::path& origin() const { return origin_; }
  const fs::path& tree() const { return tree_; }
  /// All that a script can write lies here.
  const fs::path& folder() const { return scratch_.path(); }
  fs::path mirror(const fs::path& users) const;
  /// With the user's own absolute paths leading into the copy.
  std::string relocate(std::string script);

  /// Fills the tree from the user's folders, without what earlier builds left in them.
  void copy_sources();
  /// Moves the tree out of the sandbox's reach.
  process::Scratch put_aside();
  enum class Purpose : std::uint8_t { Running, Building };
  void bring_back(const process::Scratch& aside, Purpose purpose);

  /// Runs shell commands in `where`, confined. Standard error goes to standard output.
  process::Outcome shell(const fs::path& where, const std::string& commands,
                         Environment environment, std::optional<process::Seconds> time = {});
  const process::Limits& limits() const { return limits_; }
  /// The folders of PATH that the sandbox shows.
  const std::string& search_path() const { return search_path_; }

  /// Whether it is a plain file that no link leads out of the folder to.
  bool owns(const fs::path& file) const;
  /// Empty unless it `owns` the file.
  std::string read(const fs::path& file) const;
  /// Replaces whatever is there by an executable file.
  void write(const fs::path& file, std::string_view bytes) const;
  void place(const fs::path& from, const fs::path& to) const;
  /// An empty folder beside the tree.
  fs::path fresh(const std::string& name) const;

 private:
  void find_rust();
  void make_way(const fs::path& file) const;

  const Options& options_;
  process::Sandbox sandbox_;
  process::Limits limits_;
  process::Scratch scratch_;
  fs::path tree_;
  fs::path origin_;
  std::vector<fs::path> sources_;
  std::vector<fs::path> readable_;
  std::string search_path_;
  Environment environment_;
};

}  // namespace assay::port
