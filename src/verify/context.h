#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "base/digest.h"
#include "base/parallel.h"
#include "process/sandbox.h"
#include "process/scratch.h"
#include "process/tool.h"
#include "store/store.h"
#include "verify/options.h"

namespace assay::verify {

/// The services that provers share during one run. Safe to use from several threads.
class Context {
 public:
  explicit Context(const Options& options);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  const Options& options() const { return options_; }
  WarmProvers& warm() { return warm_; }
  process::Sandbox& sandbox() { return sandbox_; }
  Workers& workers() { return workers_; }
  store::Store& store() { return store_; }

  /// The tool that `--prover` chose, if it is among `names`, or else the first that is installed.
  /// Throws, saying how to install one, if there is none.
  process::Tool require_tool(std::initializer_list<std::string_view> names) const;

  /// A command with the run's limits, which can read the tool's installation.
  process::Command command(const process::Tool& tool, std::vector<std::string> arguments,
                           const fs::path& folder) const;

  /// A digest of the file's content, at the cost of one `stat` once it has been seen.
  Digest fingerprint(const fs::path& file);
  /// The files fingerprinted since the last call. After `plan`, the prover's programs are among
  /// them, since its keys cover those.
  std::set<fs::path> take_fingerprinted();
  /// Of assay itself, whose logic every stored answer depends on.
  const Digest& own_fingerprint();

  /// A fact about tools or projects that takes a process to learn, kept between runs. `key` must
  /// cover all that it depends on.
  std::string remember(std::string_view key, const std::function<std::string()>& learn);

  /// What the tool prints for these arguments, remembered for each binary. Throws if it fails.
  std::string ask_once(const process::Tool& tool, const std::vector<std::string>& arguments);

  /// The tool's name and version, such as "z3 4.8.12". Throws if it does not start.
  std::string version(const process::Tool& tool);

  /// A folder that `build` has filled, once for each key, whatever `--no-cache` says. Runs that
  /// share a cache wait for one another. `build` gets a scratch folder that is then moved.
  fs::path helper(std::string_view key, const std::function<void(const fs::path&)>& build);

 private:
  process::Outcome ask(const process::Tool& tool, const std::vector<std::string>& arguments);
  Lazy<std::string>& fact(const Digest& name);
  fs::path helper_shelf();

  const Options& options_;
  std::unique_ptr<WarmProvers> own_warm_;
  WarmProvers& warm_;
  process::Sandbox& sandbox_;
  Workers workers_;
  store::Store& store_;
  Lazy<Digest> own_fingerprint_;
  Lazy<process::Scratch> spare_shelf_;
  std::mutex mutex_;
  std::map<Digest, Lazy<std::string>> facts_;
  std::set<fs::path> fingerprinted_;
};

}  // namespace assay::verify
