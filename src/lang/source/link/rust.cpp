// A path leads to the file that defines its item, through any `pub use` on the way.
#include "lang/source/link/linker.h"
#include "lang/source/link/rust_modules.h"

namespace assay::source {
namespace {

constexpr int longest_chain = 64;

/// A module, and what is left of a path within it.
struct Target {
  const RustModule* module = nullptr;
  std::string item;
  /// The module is known to have the item. It may not be if a macro defines it.
  bool is_sure = true;
};

class RustLinker : public Linker {
 public:
  explicit RustLinker(Index& files)
      : Linker(files, [](Language language) { return language == Language::Rust; }) {}

  void link_imports() override {
    if (files().empty()) {
      return;
    }
    modules_ = std::make_unique<RustModules>(index(), files());
    for (const FileIndex file : files()) {
      link(file);
      for (const Function& function : index().file(file).facts.functions) {
        note_method(file, function.name);
      }
    }
  }

  const Definition* find(FileIndex file, std::string_view scope, std::string_view name) override {
    if (const Definition* own = index().defined(file, qualify(scope, name))) {
      return own;
    }
    const RustModule& module = modules_->at(file, scope);
    const Target target = resolve(module, name);
    const Definition* found =
        target.module == nullptr
            ? nullptr
            : index().defined(target.module->file, qualify(target.module->prefix, target.item));
    // `self.f()` is spelled with the inline modules that enclose it.
    const bool is_spelled_out = !module.prefix.empty() && name.starts_with(module.prefix);
    return found == nullptr && is_spelled_out ? index().defined(file, name) : found;
  }

  const Definition* find_method(FileIndex, const Type& type, std::string_view name) override {
    const auto found = methods_.find({&type, std::string(name)});
    return found == methods_.end() ? nullptr : found->second;
  }

 private:
  /// An `impl` may stand in any file of the crate.
  void note_method(FileIndex file, std::string_view name) {
    const std::string_view owner = scope_of(name);
    if (const Definition* type = owner.empty() ? nullptr : find(file, owner, last_part(owner))) {
      methods_.try_emplace({type->type, std::string(last_part(name))}, index().defined(file, name));
    }
  }

  void link(FileIndex file) {
    boost::unordered_flat_set<std::pair<FileIndex, ImportKind>> mentioned;
    for (const Import& import : index().file(file).facts.imports) {
      if (import.kind == ImportKind::Submodule) {
        continue;
      }
      const RustModule& module = modules_->at(file, import.scope);
      const Target target = resolve(module, import.specifier);
      if (target.module == nullptr) {
        index().project().coverage.external_imports += import.is_mention ? 0 : 1;
        continue;
      }
      const FileIndex other = target.module->file;
      // A path in code counts once, and only if no `use` has already led there.
      const bool is_first = mentioned.emplace(other, import.kind).second;
      if (other != file && (is_first || !import.is_mention)) {
        index().link(file, other, import.kind, import.at);
      }
    }
  }

  const Target& resolve(const RustModule& from, std::string_view path) {
    const auto [known, is_new] = known_.try_emplace({&from, std::string(path)});
    if (is_new) {
      tried_ = {};
      known->second = start(from, path, 0);
    }
    return known->second;
  }

  Target start(const RustModule& from, std::string_view path, int depth) {
    const auto [head, rest] = split_head(path);
    if (head == "crate") {
      return within(*from.root, rest, depth);
    }
    Target target = within(from, path, depth);
    if (target.is_sure || head == "self" || head == "super") {
      return target;
    }
    if (const RustModule* library = modules_->library(from, head)) {
      return within(*library, rest, depth);
    }
    // Before the 2018 edition, a path began at the crate's root.
    const bool is_at_root = from.root->children.contains(head) && !is_among(head, {"core", "std"});
    return is_at_root && !rest.empty() && !from.uses.contains(head)
               ? within(*from.root, path, depth)
               : Target{};
  }

  Target within(const RustModule& module, std::string_view path, int depth) {
    const auto [head, rest] = split_head(path);
    if (path.empty()) {
      return {&module};
    }
    Target unsure{&module, std::string(path), false};
    if (depth > longest_chain || !tried_.emplace(&module, path).second) {
      return unsure;
    }
    if (head == "self" || head == "super") {
      const RustModule* next = head == "self" ? &module : module.parent;
      return next == nullptr ? Target{} : within(*next, rest, depth + 1);
    }
    const bool has_item = module.items.contains(head) ||
                          index().defined(module.file, qualify(module.prefix, head)) != nullptr;
    const auto child = module.children.find(head);
    const auto used = module.uses.find(head);
    // A module and a function may share a name.
    if (child != module.children.end() &&
        (!rest.empty() || (!has_item && used == module.uses.end()))) {
      return within(*child->second, rest, depth + 1);
    }
    if (has_item) {
      return {&module, std::string(path)};
    }
    if (used != module.uses.end()) {
      return start(module, qualify(used->second, rest), depth + 1);
    }
    for (const std::string_view wildcard : module.wildcards) {
      const Target other = wildcard_module(module, wildcard, depth);
      if (other.module != nullptr && other.item.empty()) {
        if (Target target = within(*other.module, path, depth + 1); target.is_sure) {
          return target;
        }
      }
    }
    return unsure;
  }

  Target wildcard_module(const RustModule& module, std::string_view path, int depth) {
    const auto [known, is_new] = wildcards_.try_emplace({&module, std::string(path)});
    if (is_new) {
      auto outer = std::exchange(tried_, {});
      known->second = start(module, path, depth + 1);
      tried_ = std::move(outer);
    }
    return known->second;
  }

  using Query = std::pair<const RustModule*, std::string>;

  std::unique_ptr<RustModules> modules_;
  std::map<Query, Target> known_;
  std::map<Query, Target> wildcards_;
  /// What the present search has tried, since wildcards often lead in circles.
  boost::unordered_flat_set<Query> tried_;
  std::map<std::pair<const Type*, std::string>, const Definition*> methods_;
};

}  // namespace

std::unique_ptr<Linker> make_rust_linker(Index& index) {
  return std::make_unique<RustLinker>(index);
}

}  // namespace assay::source
