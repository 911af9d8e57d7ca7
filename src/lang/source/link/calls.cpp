#include "lang/source/link/calls.h"

#include "base/interrupt.h"

namespace assay::source {
namespace {

/// Bounds the search among base types, which faulty code can make circular.
constexpr int most_steps = 64;

class Calls {
 public:
  Calls(Index& index, Linker& linker) : index_(index), linker_(linker) {
    for (const FileIndex file : linker.files()) {
      for (const Function& function : index.file(file).facts.functions) {
        words_.insert(last_part(function.name));
      }
    }
  }

  void link(FileIndex file, const Call& call) {
    Coverage& coverage = index_.project().coverage;
    const std::string& scope = index_.file(file).facts.functions[call.caller].name;
    steps_ = 0;
    const Definition* callee = call.target.empty() ? nullptr : resolve(file, scope, call.target);
    if (callee != nullptr && callee->type != nullptr) {
      callee = constructor_of(*callee);
    }
    if (callee == nullptr || callee->functions.empty()) {
      ++(words_.contains(call.word) ? coverage.unresolved_calls : coverage.external_calls);
      return;
    }
    ++coverage.resolved_calls;
    const File& home = index_.file(callee->file);
    const auto fitting = std::ranges::find(callee->functions, call.arguments.size(), [&](auto one) {
      return home.facts.functions[one].parameters.size();
    });
    const bool fits = fitting != callee->functions.end();
    const std::uint32_t chosen = fits ? *fitting : callee->functions.front();
    index_.project().calls.push_back(
        {{file, call.caller},
         {callee->file, chosen},
         call.at,
         fits && callee->functions.size() == 1 ? mismatch(call, home, chosen) : ""});
  }

 private:
  const Definition* resolve(FileIndex file, std::string_view scope, std::string_view name) {
    if (const Definition* found = linker_.find(file, scope, name)) {
      return found;
    }
    for (std::string_view head = scope_of(name); !head.empty(); head = scope_of(head)) {
      if (const Definition* found = linker_.find(file, scope, head)) {
        return member(*found, name.substr(head.size() + 1));
      }
    }
    return nullptr;
  }

  /// A member of a type, or of the type that a function returns.
  const Definition* member(const Definition& owner, std::string_view path) {
    if (++steps_ > most_steps) {
      return nullptr;
    }
    if (owner.type == nullptr) {
      const Function& maker = index_.file(owner.file).facts.functions[owner.functions.front()];
      const std::string result = maker.results.empty() ? "" : named_type(maker.results.front());
      return member_of(owner.file, maker.name, result == "Self" ? scope_of(maker.name) : result,
                       path);
    }
    const Type& type = *owner.type;
    const auto [head, rest] = split_head(path);
    if (const auto field = type.fields.find(std::string(head));
        !rest.empty() && field != type.fields.end()) {
      return member_of(owner.file, type.name, field->second, rest);
    }
    if (const Definition* method = linker_.find_method(owner.file, type, path)) {
      return method;
    }
    for (const std::string& base : type.bases) {
      if (const Definition* found = member_of(owner.file, scope_of(type.name), base, path)) {
        return found;
      }
    }
    return nullptr;
  }

  const Definition* member_of(FileIndex file, std::string_view scope, std::string_view type,
                              std::string_view path) {
    const Definition* owner = type.empty() ? nullptr : linker_.find(file, scope, type);
    return owner == nullptr ? nullptr : member(*owner, path);
  }

  const Definition* constructor_of(const Definition& type) {
    // In C, a struct may share a function's name.
    if (!type.functions.empty()) {
      return &type;
    }
    const Language language = index_.file(type.file).language.value_or(Language::C);
    return member(type, language == Language::Python ? "__init__"
                        : is_script(language)        ? "constructor"
                                                     : last_part(type.type->name));
  }

  static std::string mismatch(const Call& call, const File& home, std::uint32_t chosen) {
    const Function& callee = home.facts.functions[chosen];
    const Language language = home.language.value_or(Language::C);
    for (std::size_t at = 0; at < call.arguments.size(); ++at) {
      if (clash(call.arguments[at], sort_of_type(language, callee.parameters[at]))) {
        return fmt::format("argument {} is {}, but {} takes `{}`", at + 1,
                           name_of(call.arguments[at]), callee.name, callee.parameters[at]);
      }
    }
    if (callee.results.size() == 1 && clash(call.use, sort_of_type(language, callee.results[0]))) {
      return fmt::format("the result is taken as {}, but {} returns `{}`", name_of(call.use),
                         callee.name, callee.results[0]);
    }
    return {};
  }

  Index& index_;
  Linker& linker_;
  boost::unordered_flat_set<std::string_view> words_;
  int steps_ = 0;
};

}  // namespace

void link_calls(Index& index, Linker& linker) {
  Calls calls(index, linker);
  for (const FileIndex file : linker.files()) {
    throw_if_interrupted();
    for (const Call& call : index.file(file).facts.calls) {
      calls.link(file, call);
    }
  }
}

}  // namespace assay::source
