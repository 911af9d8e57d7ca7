#include "verify/cache.h"

#include <algorithm>

#include <system_error>
#include <utility>

#include "base/text.h"
#include "verify/certificates.h"
#include "verify/stored.h"

// Entries need no version of their own: their keys cover the assay binary that wrote them.
namespace assay::verify {
namespace {

using nlohmann::json;

/// Anything larger is compiled again rather than held in memory.
constexpr std::uintmax_t largest_artefact = 32 * process::mebibyte;
constexpr std::string_view no_file = "-";

/// An entry is a run of values, one for each claim, so that no tree of them all is ever built.
/// MessagePack, unlike JSON text, takes a prover's bytes whatever their encoding.
void append(std::string& bytes, const json& value) {
  std::string packed;
  json::to_msgpack(value, packed);
  bytes += std::to_string(packed.size()) + ' ' + packed;
}

json take(std::string_view& bytes) {
  const std::size_t gap = bytes.find(' ');
  const std::string_view packed =
      bytes.substr(gap + 1, parse_integer(bytes.substr(0, gap)).value_or(0));
  bytes.remove_prefix(gap + 1 + packed.size());
  return json::from_msgpack(packed);
}

/// Stores bytes under their own digest, so that equal ones are kept once.
Digest keep(store::Store& store, std::string_view bytes) {
  Digest name = digest_bytes(bytes);
  store.put(name, bytes);
  return name;
}

}  // namespace

std::optional<CacheEntry> ResultCache::find(const Digest& key) {
  const auto stored = enabled() ? context_.store().get(key) : std::nullopt;
  if (!stored) {
    return std::nullopt;
  }
  std::string_view bytes = *stored;
  const json head = take(bytes);
  if (!inputs_unchanged(head.at("inputs"))) {
    return std::nullopt;
  }
  CacheEntry entry{.checked = {.problems = head.at("problems"),
                               .goals = head.at("goals"),
                               .tactics = head.at("tactics"),
                               .trust = head.at("trust"),
                               .tool = head.at("tool"),
                               .confirmed_by = head.at("confirmed_by"),
                               .certificates = head.at("certificates")},
                   .artefacts = head.at("artefacts"),
                   .built_on = head.at("built_on")};
  if (!std::ranges::all_of(entry.checked.certificates, is_intact)) {
    return std::nullopt;
  }
  entry.checked.claims.reserve(head.at("claims"));
  while (!bytes.empty()) {
    entry.checked.claims.push_back(take(bytes));
  }
  return entry;
}

void ResultCache::save(const Digest& key, const CacheEntry& entry) {
  std::string bytes;
  append(bytes, {{"problems", entry.checked.problems},
                 {"goals", entry.checked.goals},
                 {"tactics", entry.checked.tactics},
                 {"confirmed_by", entry.checked.confirmed_by},
                 {"certificates", entry.checked.certificates},
                 {"trust", entry.checked.trust},
                 {"tool", entry.checked.tool},
                 {"claims", entry.checked.claims.size()},
                 {"inputs", save_inputs(entry.checked.inputs)},
                 {"artefacts", entry.artefacts},
                 {"built_on", entry.built_on}});
  for (const Claim& claim : entry.checked.claims) {
    append(bytes, claim);
  }
  context_.store().put(key, bytes);
}

// Most files of a project load the same libraries, so the list is stored and checked once.
Digest ResultCache::save_inputs(std::span<const fs::path> files) {
  std::string list;
  for (const fs::path& file : files) {
    list += context_.fingerprint(file) + ' ' + file.native() + '\0';
  }
  Digest name = digest_bytes(list);
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(unchanged_[name], true)) {
    context_.store().put(name, list);
  }
  return name;
}

bool ResultCache::inputs_unchanged(const Digest& name) {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = unchanged_.try_emplace(name, false);
  if (!is_new) {
    return known->second;
  }
  const auto list = context_.store().get(name);
  known->second = list && std::ranges::all_of(split(*list, {"\0", 1}), [&](std::string_view item) {
                    const std::size_t gap = item.find(' ');
                    return context_.fingerprint(item.substr(gap + 1)) == item.substr(0, gap);
                  });
  return known->second;
}

Digest ResultCache::save_artefacts(std::span<const fs::path> files) {
  std::string names;
  for (const fs::path& file : files) {
    std::error_code absent;
    const std::uintmax_t size = fs::file_size(file, absent);
    if (absent) {
      names += no_file;
    } else {
      names +=
          size > largest_artefact ? digest_file(file) : keep(context_.store(), read_file(file));
    }
    names += ' ';
  }
  return names;
}

bool ResultCache::restore_artefacts(const Digest& name, std::span<const fs::path> files) {
  const auto names = split(name);
  if (names.size() != files.size()) {
    return false;
  }
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (names[index] == no_file) {
      continue;
    }
    const auto bytes = context_.store().get(names[index]);
    if (!bytes) {
      return false;
    }
    write_file(files[index], *bytes);
  }
  return true;
}

}  // namespace assay::verify
