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

std::string_view without_trailing_spaces(std::string_view line) {
  std::size_t end = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] != ' ') {
      at += line[at] == '\\' ? 1 : 0;
      end = at + 1;
    }
  }
  return line.substr(0, end);
}

/// Of the character, escape or `[set]` that opens the pattern; 0 if that is unfinished.
std::size_t length_of_first(std::string_view pattern) {
  if (pattern[0] != '[') {
    return pattern[0] != '\\' ? 1 : pattern.size() > 1 ? 2 : 0;
  }
  const std::size_t first = pattern.starts_with("[!") || pattern.starts_with("[^") ? 2 : 1;
  for (std::size_t at = first; at < pattern.size(); ++at) {
    if (pattern[at] == ']' && at > first) {
      return at + 1;
    }
    at += pattern[at] == '\\' ? 1 : 0;
  }
  return 0;
}

/// A part for each level of folders. None if the pattern is malformed, and so matches nothing.
std::vector<std::string> parts_of(std::string_view pattern) {
  std::vector<std::string> parts(1);
  if (!contains(pattern, "/")) {
    parts.emplace(parts.begin(), any_folders);
  }
  pattern.remove_prefix(pattern.starts_with('/') ? 1 : 0);
  while (!pattern.empty()) {
    const std::string_view piece = pattern.substr(0, length_of_first(pattern));
    if (piece.empty()) {
      return {};
    }
    if (piece.ends_with('/')) {
      // Only before a plain slash may `**` stand for no folder at all.
      if (piece != "/" && parts.back() == any_folders) {
        parts.emplace_back("*");
      }
      parts.emplace_back();
    } else if (piece != "*" || parts.back() != any_folders) {
      parts.back() += piece;
    }
    pattern.remove_prefix(piece.size());
  }
  if (parts.back() == any_folders) {
    parts.emplace_back("*");
  }
  return parts;
}

}  // namespace

void IgnoreRules::add(std::string_view lines, const fs::path& folder, std::string_view origin) {
  for (std::string_view line : split_lines(without_byte_order_mark(lines))) {
    line = without_trailing_spaces(line);
    if (line.starts_with('#')) {
      continue;
    }
    Rule rule{.folder = folder,
              .origin = std::string(origin),
              .negated = line.starts_with('!'),
              .folders_only = line.ends_with('/')};
    line.remove_prefix(rule.negated ? 1 : 0);
    line.remove_suffix(rule.folders_only ? 1 : 0);
    rule.parts = parts_of(line);
    if (!line.empty() && !rule.parts.empty()) {
      rules_.push_back(std::move(rule));
    }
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
