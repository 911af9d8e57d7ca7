#include "trace/symbols.h"

#include <mutex>

#include "base/error.h"
#include "base/text.h"

namespace assay::trace {

Symbols::Symbols(std::string_view modules) {
  for (const std::string_view line : split_lines(modules)) {
    if (const auto words = split(line); words.size() >= 3) {
      modules_.push_back({static_cast<std::uint64_t>(parse_integer(words[0]).value_or(0)),
                          std::string(words[1]), line.substr(words[2].data() - line.data())});
    }
  }
  std::ranges::sort(modules_, {}, &Module::base);
}

const std::vector<Defined>& Symbols::functions_of(const Module& module) {
  // A script may run one program thousands of times.
  static std::map<std::pair<fs::path, std::string>, std::vector<Defined>> read;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const std::pair key(module.file, module.build_id);
  if (const auto found = read.find(key); found != read.end()) {
    return found->second;
  }
  if (!fs::is_regular_file(module.file) || Binary(module.file).build_id() != module.build_id) {
    throw Error("the trace has only addresses, and {}, which made it, is gone or has been rebuilt",
                module.file.string());
  }
  const Binary binary(module.file);
  std::vector<Defined> functions = binary.functions([](const fs::path&) { return true; });
  for (const Symbol& symbol : binary.symbols()) {
    functions.push_back({{.name = symbol.name, .owner = symbol.name}, symbol.address, symbol.size});
  }
  std::ranges::stable_sort(functions, {}, &Defined::address);
  const auto repeats = std::ranges::unique(functions, {}, &Defined::address);
  functions.erase(repeats.begin(), repeats.end());
  return read[key] = std::move(functions);
}

std::uint32_t Symbols::function_at(std::uint64_t address, Catalogue& catalogue) {
  if (const auto found = known_.find(address); found != known_.end()) {
    return found->second;
  }
  Function function;
  const auto above = std::ranges::upper_bound(modules_, address, {}, &Module::base);
  std::uint64_t offset = address;
  if (above != modules_.begin()) {
    offset -= above[-1].base;
    const std::vector<Defined>& functions = functions_of(above[-1]);
    const auto after = std::ranges::upper_bound(functions, offset, {}, &Defined::address);
    if (after != functions.begin() && offset - after[-1].address < after[-1].size) {
      function = after[-1].function;
    }
  }
  if (function.name.empty()) {
    function.name = function.owner = fmt::format("{:#x}", offset);
  }
  catalogue.functions.push_back(std::move(function));
  return known_[address] = static_cast<std::uint32_t>(catalogue.functions.size() - 1);
}

}  // namespace assay::trace
