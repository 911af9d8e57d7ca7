// As for a linker, a function that is not `static` is known to every file by its name.
#include "lang/source/c/includes.h"
#include "lang/source/link/linker.h"

namespace assay::source {
namespace {

class CLinker : public Linker {
 public:
  CLinker(Index& files, fs::path compile_commands)
      : Linker(files, is_c_family), compile_commands_(std::move(compile_commands)) {}

  void link_imports() override {
    if (files().empty()) {
      return;
    }
    link_includes(index(), files(), compile_commands_);
    for (const FileIndex file : files()) {
      const File& one = index().file(file);
      const bool is_header = !last_part(one.path).starts_with('c');
      for (const Type& type : one.facts.types) {
        publish(file, type.name);
      }
      for (const Function& function : one.facts.functions) {
        if (is_header || !function.is_file_local) {
          publish(file, function.name);
        }
      }
    }
  }

  const Definition* find(FileIndex file, std::string_view scope, std::string_view name) override {
    for (;; scope = scope_of(scope)) {
      const Definition* found = exactly(file, qualify(scope, name));
      // Within a class, its name means the class and not its constructor.
      if (found != nullptr && (scope.empty() || last_part(scope) != name)) {
        return found;
      }
      if (scope.empty()) {
        break;
      }
    }
    for (const Import& used : index().file(file).facts.imports) {
      const std::string_view local = used.names.front().local;
      const auto [head, rest] = split_head(name);
      if (local == every_name || local == head) {
        if (const auto* found =
                exactly(file, qualify(used.specifier, local == head ? rest : name))) {
          return found;
        }
      }
    }
    return nullptr;
  }

 private:
  void publish(FileIndex file, std::string_view name) {
    auto& homes = public_[name];
    if (const Definition* own = index().defined(file, name); homes.empty() || homes.back() != own) {
      homes.push_back(own);
    }
  }

  /// Of several files that define it, the one in the nearest folder; null if that is a tie.
  const Definition* exactly(FileIndex file, std::string_view name) const {
    const Definition* best = index().defined(file, name);
    const auto homes = public_.find(name);
    if (best != nullptr || homes == public_.end()) {
      return best;
    }
    const std::string_view path = index().file(file).path;
    std::ptrdiff_t nearest = -1;
    for (const Definition* home : homes->second) {
      const auto* const parting = std::ranges::mismatch(path, index().file(home->file).path).in1;
      const std::ptrdiff_t shared = std::count(path.begin(), parting, '/');
      if (shared >= nearest) {
        best = shared > nearest ? home : nullptr;
        nearest = shared;
      }
    }
    return best;
  }

  fs::path compile_commands_;
  boost::unordered_flat_map<std::string_view, std::vector<const Definition*>> public_;
};

}  // namespace

std::unique_ptr<Linker> make_c_linker(Index& index, const fs::path& compile_commands) {
  return std::make_unique<CLinker>(index, compile_commands);
}

}  // namespace assay::source
