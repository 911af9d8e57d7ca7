#include "lang/source/link/module_linker.h"

namespace assay::source {
namespace {

constexpr int longest_chain = 64;

}  // namespace

void ModuleLinker::bind(FileIndex file, const Binding& name, FileIndex target) {
  if (name.local == every_name) {
    names_[file].wildcards.push_back(target);
  } else {
    names_[file].bound.try_emplace(name.local, Origin{target, name.remote});
  }
}

const Definition* ModuleLinker::find(FileIndex file, std::string_view scope,
                                     std::string_view name) {
  if (const Definition* own = index().defined_near(file, scope, name)) {
    return own;
  }
  const auto [known, is_new] = names_[file].known.try_emplace(std::string(name));
  if (is_new) {
    tried_ = {};
    known->second = find_imported(file, name, 0);
  }
  return known->second;
}

const Definition* ModuleLinker::find_imported(FileIndex file, std::string_view name, int depth) {
  const Names& names = names_[file];
  for (std::string_view head = name; !head.empty(); head = scope_of(head)) {
    if (const auto found = names.bound.find(std::string(head)); found != names.bound.end()) {
      const std::string_view rest = name.substr(std::min(head.size() + 1, name.size()));
      return find_exported(found->second.file, qualify(found->second.name, rest), depth + 1);
    }
  }
  for (const FileIndex other : names.wildcards) {
    if (const Definition* found = find_exported(other, name, depth + 1)) {
      return found;
    }
  }
  return nullptr;
}

const Definition* ModuleLinker::find_exported(FileIndex file, std::string_view name, int depth) {
  if (depth > longest_chain || !tried_.emplace(file, name).second) {
    return nullptr;
  }
  const auto [head, rest] = split_head(name.empty() ? "default" : name);
  const auto& exports = index().file(file).facts.exports;
  const auto renamed = exports.find(std::string(head));
  const std::string own = qualify(renamed == exports.end() ? head : renamed->second, rest);
  const Definition* found = index().defined(file, own);
  found = found != nullptr ? found : find_imported(file, own, depth);
  if (found != nullptr || name == "default" || name.empty()) {
    return found;
  }
  // In CommonJS, a module and its default export are one object.
  if (head == "default") {
    return find_exported(file, rest, depth + 1);
  }
  return exports.contains("default") ? find_exported(file, qualify("default", name), depth + 1)
                                     : nullptr;
}

}  // namespace assay::source
