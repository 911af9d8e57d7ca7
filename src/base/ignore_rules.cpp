#include "base/ignore_rules.h"

#include <fnmatch.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "base/text.h"

namespace assay {
namespace {

constexpr std::string_view any_folders = "**";

/// Wildcard matching over path components. Only the latest `**` ever needs to take more.
bool matches(std::span<const std::string> parts, std::span<const std::string_view> names) {
  std::size_t part = 0;
  std::size_t name = 0;
  std::optional<std::pair<std::size_t, std::size_t>> retry;
  while (name < names.size()) {
    if (part < parts.size() && parts[part] == any_folders) {
      retry = {++part, name};
    } else if (part < parts.size() &&
               fnmatch(parts[part].c_str(), std::string(names[name]).c_str(), 0) == 0) {
      ++part;
      ++name;
    } else if (retry) {
      part = retry->first;
      name = ++retry->second;
    } else {
      return false;
    }
  }
  return part == parts.size();
}

}  // namespace

void IgnoreRules::add(std::string_view lines, const fs::path& folder, std::string_view origin) {
  for (std::string_view line : split_lines(without_byte_order_mark(lines))) {
    while (line.ends_with(' ') && !line.ends_with("\\ ")) {
      line.remove_suffix(1);
    }
    if (line.starts_with('#')) {
      continue;
    }
    Rule rule{.folder = folder,
              .origin = std::string(origin),
              .negated = line.starts_with('!'),
              .folders_only = line.ends_with('/')};
    line.remove_prefix(rule.negated ? 1 : 0);
    line.remove_suffix(rule.folders_only ? 1 : 0);
    if (line.empty()) {
      continue;
    }
    if (!contains(line, "/")) {
      rule.parts.emplace_back(any_folders);
    }
    for (const std::string_view part : split(line, "/")) {
      rule.parts.emplace_back(part);
    }
    if (!rule.parts.empty() && rule.parts.back() == any_folders) {
      rule.parts.emplace_back("*");
    }
    rules_.push_back(std::move(rule));
  }
}

std::string_view IgnoreRules::ignored_by(const fs::path& path, bool is_folder) const {
  const fs::path* split_below = nullptr;
  std::vector<std::string_view> names;
  for (const Rule& rule : rules_ | std::views::reverse) {
    if ((rule.folders_only && !is_folder) || !is_within(path, rule.folder)) {
      continue;
    }
    if (split_below == nullptr || split_below->native() != rule.folder.native()) {
      split_below = &rule.folder;
      names = split(std::string_view(path.native()).substr(rule.folder.native().size()), "/");
    }
    if (matches(rule.parts, names)) {
      return rule.negated ? std::string_view() : rule.origin;
    }
  }
  return {};
}

}  // namespace assay
