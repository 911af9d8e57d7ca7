#include "lang/move/package/load.h"

#include <algorithm>
#include <deque>
#include <memory>
#include <set>
#include <system_error>

#include "base/interrupt.h"
#include "base/text.h"
#include "lang/move/package/git.h"
#include "lang/move/package/manifest.h"
#include "report/refusal.h"

namespace assay::move {
namespace {

using Dependency = Manifest::Dependency;

/// The largest in the Aptos framework has a quarter of one.
constexpr std::uintmax_t most_source_bytes = std::uintmax_t{16} << 20;
constexpr std::size_t most_packages = 1000;

[[noreturn]] void refuse(const Place& place, std::string message, std::string next_step = {}) {
  throw report::Refusal({{.rule = "bad-package",
                          .message = std::move(message),
                          .place = place,
                          .next_step = std::move(next_step)}});
}

/// One address, which several packages may know, each by its own name.
struct Slot {
  std::optional<Integer> value;
  Place place;
  Slot* same_as = nullptr;

  Slot& root() { return same_as == nullptr ? *this : *(same_as = &same_as->root()); }
};

struct Node {
  Manifest manifest;
  fs::path folder;
  /// The clone that it lies in, if assay made one.
  std::shared_ptr<const PartialClone> clone;
  std::map<std::string, Slot*> names;
  enum class State : std::uint8_t { Read, Open, Resolved } state = State::Read;
};

class Loader {
 public:
  explicit Loader(const LoadOptions& options) : options_(options) {}

  std::vector<Package> run(const fs::path& folder) {
    add(read_manifest(folder / manifest_name), folder, nullptr);
    find_dependencies();
    Node& root = nodes_.front();
    resolve_addresses(root);
    for (const Manifest::Address& address : root.manifest.dev_addresses) {
      if (!options_.addresses.contains(address.name)) {
        bind(root, address.name, new_slot(address.value, address.place));
      }
    }
    require_values(root);
    std::vector<Package> packages(nodes_.size());
    for (std::size_t at = 0; at < nodes_.size(); ++at) {
      read_package(nodes_[at], at == 0, packages[at]);
    }
    return packages;
  }

 private:
  void add(Manifest manifest, const fs::path& folder, std::shared_ptr<const PartialClone> clone) {
    Node& node = nodes_.emplace_back(Node{std::move(manifest), folder, std::move(clone)});
    by_name_.emplace(node.manifest.name, &node);
    for (const Dependency& dependency : node.manifest.dependencies) {
      const bool is_remote =
          dependency.local.empty() && !options_.dependencies.contains(dependency.name);
      (is_remote ? remote_ : near_).emplace_back(&node, &dependency);
    }
  }

  /// One name is one package. What is at hand goes first, so that nothing is fetched needlessly.
  void find_dependencies() {
    while (!near_.empty() || !remote_.empty()) {
      auto& queue = near_.empty() ? remote_ : near_;
      const auto [user, dependency] = queue.front();
      queue.pop_front();
      if (nodes_.size() > most_packages) {
        refuse(dependency->place,
               fmt::format("this is past the limit of {} packages", most_packages));
      }
      if (const auto given = options_.dependencies.find(dependency->name);
          given != options_.dependencies.end()) {
        open(*dependency, given->second, nullptr);
      } else if (!dependency->local.empty()) {
        open(*dependency, user->folder / dependency->local, user->clone);
      } else if (!by_name_.contains(dependency->name)) {
        open_remote(*user, *dependency);
      }
    }
  }

  static std::string how_to_supply(const Dependency& dependency) {
    return fmt::format("pass --dep {}=FOLDER", dependency.name);
  }

  void open_remote(const Node& user, const Dependency& dependency) {
    if (dependency.git.empty()) {
      refuse(dependency.place,
             fmt::format("{} has neither a `local` nor a `git` source", dependency.name),
             how_to_supply(dependency));
    }
    GitSource source{dependency.git, dependency.revision};
    const bool refreshes = options_.fetching == LoadOptions::Fetching::Always;
    if (const auto checkout = toolchain_checkout(source);
        checkout && !refreshes && fs::exists(*checkout / dependency.subfolder / manifest_name)) {
      return open(dependency, *checkout / dependency.subfolder, nullptr);
    }
    source.url = source.url.starts_with('.') ? (user.folder / source.url).string() : source.url;
    const auto clone = std::make_shared<const PartialClone>(source);
    if (refreshes && refreshed_.insert(clone->folder()).second) {
      with_git(dependency, [&] { clone->refresh(); });
    }
    open(dependency, clone->folder() / dependency.subfolder, clone);
  }

  void download(const Dependency& dependency, const fs::path& folder,
                const PartialClone& clone) const {
    if (!is_within(folder, clone.folder())) {
      refuse(dependency.place, "this path leads out of its repository");
    }
    const fs::path subfolder = folder.lexically_relative(clone.folder());
    if (clone.has(subfolder)) {
      return;
    }
    if (options_.fetching == LoadOptions::Fetching::Never) {
      refuse(dependency.place, fmt::format("{} has not been downloaded", dependency.name),
             fmt::format("pass --fetch to download it, or --dep {}=FOLDER", dependency.name));
    }
    with_git(dependency, [&] { clone.add(subfolder); });
  }

  static void with_git(const Dependency& dependency, const std::function<void()>& step) {
    try {
      step();
    } catch (const Error& error) {
      refuse(dependency.place, fmt::format("cannot download {}: {}", dependency.name, error.what()),
             how_to_supply(dependency));
    }
  }

  void open(const Dependency& dependency, const fs::path& written,
            const std::shared_ptr<const PartialClone>& clone) {
    const fs::path folder = absolute_path(written / manifest_name).parent_path();
    const auto known = by_name_.find(dependency.name);
    if (known != by_name_.end() && known->second->folder == folder) {
      return;
    }
    if (clone) {
      download(dependency, folder, *clone);
    }
    if (std::error_code absent; !fs::is_regular_file(folder / manifest_name, absent)) {
      refuse(dependency.place,
             fmt::format("{} is missing: there is no {}", dependency.name,
                         (folder / manifest_name).string()),
             how_to_supply(dependency));
    }
    Manifest manifest = read_manifest(folder / manifest_name);
    if (manifest.name != dependency.name) {
      refuse(dependency.place, fmt::format("the package in {} is named {}, not {}", folder.string(),
                                           manifest.name, dependency.name));
    }
    if (known == by_name_.end()) {
      add(std::move(manifest), folder, clone);
    } else if (!clone && read_file(folder / manifest_name) !=
                             read_file(known->second->folder / manifest_name)) {
      refuse(dependency.place,
             fmt::format("two packages are named {}: {} and {}", dependency.name, folder.string(),
                         known->second->folder.string()),
             how_to_supply(dependency) + " to choose one");
    }
  }

  Slot& new_slot(std::optional<Integer> value, Place place) {
    return slots_.emplace_back(Slot{value, std::move(place)});
  }

  static void bind(Node& node, const std::string& name, Slot& slot) {
    Slot& known = node.names.try_emplace(name, &slot).first->second->root();
    Slot& other = slot.root();
    if (known.value && other.value && known.value != other.value) {
      const auto where = [](const Slot& one) {
        return fmt::format("{} in {}", to_hexadecimal(one.value.value_or(Integer{})),
                           one.place.file.empty() ? "--named-addresses" : one.place.file);
      };
      refuse(other.place.file.empty() ? known.place : other.place,
             fmt::format("the address `{}` is {}, but {}", name, where(other), where(known)));
    }
    if (&known != &other) {
      (other.value ? known : other).same_as = other.value ? &other : &known;
    }
  }

  void inherit(Node& node, const Dependency& dependency) {
    Node& other = *by_name_.at(dependency.name);
    if (other.state == Node::State::Open) {
      refuse(dependency.place,
             fmt::format("{} and {} depend on each other", node.manifest.name, dependency.name));
    }
    resolve_addresses(other);
    std::map<std::string, std::string> new_names;
    for (const Manifest::Address& change : dependency.substitutions) {
      if (change.renames.empty()) {
        bind(other, change.name, new_slot(change.value, change.place));
      } else if (other.names.contains(change.renames)) {
        new_names.emplace(change.renames, change.name);
      } else {
        refuse(change.place,
               fmt::format("{} has no address `{}`", dependency.name, change.renames));
      }
    }
    for (const auto& [name, slot] : other.names) {
      bind(node, new_names.contains(name) ? new_names[name] : name, *slot);
    }
  }

  void resolve_addresses(Node& node) {
    if (node.state == Node::State::Resolved) {
      return;
    }
    node.state = Node::State::Open;
    for (const auto& [name, value] : options_.addresses) {
      bind(node, name, new_slot(value, {}));
    }
    for (const Dependency& dependency : node.manifest.dependencies) {
      inherit(node, dependency);
    }
    for (const Manifest::Address& address : node.manifest.addresses) {
      bind(node, address.name, new_slot(address.value, address.place));
    }
    node.state = Node::State::Resolved;
  }

  static void require_values(const Node& root) {
    std::vector<std::string> unset;
    Place place;
    for (const auto& [name, slot] : root.names) {
      if (!slot->root().value) {
        place = unset.empty() ? slot->root().place : place;
        unset.push_back(name);
      }
    }
    if (!unset.empty()) {
      refuse(place, fmt::format("no value is given for the address `{}`", fmt::join(unset, "`, `")),
             fmt::format("pass --named-addresses {}=0x..., or use [dev-addresses]",
                         fmt::join(unset, "=0x...,")));
    }
  }

  static void read_package(const Node& node, bool is_root, Package& package) {
    package.name = node.manifest.name;
    package.folder = node.folder;
    for (const auto& [name, slot] : node.names) {
      package.addresses.emplace(name, slot->root().value.value_or(Integer{}));
    }
    // A package's tests may use the helpers among its dependencies' tests.
    for (const std::string_view part : {"sources", "tests", "scripts", "examples"}) {
      if (!is_root && part != "sources" && part != "tests") {
        continue;
      }
      for (const fs::path& file : move_files_in(node.folder / part)) {
        if (fs::file_size(file) > most_source_bytes) {
          refuse({file},
                 fmt::format("this file is past the limit of {} MiB", most_source_bytes >> 20));
        }
        package.sources.emplace_back(file);
      }
    }
  }

  const LoadOptions& options_;
  std::deque<Node> nodes_;
  std::map<std::string, Node*> by_name_;
  std::deque<std::pair<const Node*, const Dependency*>> near_;
  std::deque<std::pair<const Node*, const Dependency*>> remote_;
  std::set<fs::path> refreshed_;
  std::deque<Slot> slots_;
};

bool is_move_file(const fs::path& file) { return lower_case(file.extension().native()) == ".move"; }

}  // namespace

std::vector<Package> load_packages(const fs::path& folder, const LoadOptions& options) {
  return Loader(options).run(folder);
}

std::vector<fs::path> move_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) {
    return files;
  }
  std::set<fs::path> visited{fs::canonical(folder)};
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::follow_directory_symlink),
       end;
       entry != end; ++entry) {
    throw_if_interrupted();
    std::error_code broken;
    if (entry->is_directory(broken)) {
      if (!visited.insert(fs::canonical(*entry)).second) {
        entry.disable_recursion_pending();
      }
      // A link must not bring in some other kind of file, which errors would then quote.
    } else if (is_move_file(*entry) && entry->is_regular_file(broken) &&
               !entry->path().filename().native().starts_with("._") &&
               (!entry->is_symlink() || is_move_file(fs::canonical(*entry)))) {
      files.push_back(*entry);
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<Package> load_loose_files(const fs::path& folder, std::span<const fs::path> files,
                                      const LoadOptions& options) {
  std::vector<Package> packages(1);
  packages[0].folder = folder;
  packages[0].addresses = options.addresses;
  for (const fs::path& file : files) {
    packages[0].sources.emplace_back(file);
  }
  return packages;
}

}  // namespace assay::move
