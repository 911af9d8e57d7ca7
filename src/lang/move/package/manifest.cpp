#include "lang/move/package/manifest.h"

#include <toml++/toml.h>

#include "base/text.h"
#include "lang/move/syntax/lexer.h"
#include "report/refusal.h"

namespace assay::move {
namespace {

class Reader {
 public:
  explicit Reader(const fs::path& file) : file_(file) {}

  Manifest read() {
    toml::table table;
    try {
      table = toml::parse(read_file(file_));
    } catch (const toml::parse_error& error) {
      fail(error.source(), std::string(error.description()));
    }
    const toml::table& package = section(table, "package");
    Manifest manifest{.name = text(package, "name")};
    if (manifest.name.empty()) {
      fail(package.source(), "Move.toml needs a [package] section with a name");
    }
    if (const toml::node* edition = package.get("edition")) {
      refuse_sui(edition->source());
    }
    manifest.addresses = addresses(section(table, "addresses"), false);
    manifest.dev_addresses = addresses(section(table, "dev-addresses"), false);
    for (const char* name : {"dependencies", "dev-dependencies"}) {
      for (const auto& [key, node] : section(table, name)) {
        manifest.dependencies.push_back(dependency(key, node));
      }
    }
    return manifest;
  }

 private:
  Place place_of(const toml::source_region& region) const {
    return {file_, static_cast<int>(region.begin.line), static_cast<int>(region.begin.column)};
  }

  [[noreturn]] void fail(const toml::source_region& region, std::string message) const {
    throw report::Refusal(
        {{.rule = "bad-package", .message = std::move(message), .place = place_of(region)}});
  }

  [[noreturn]] void refuse_sui(const toml::source_region& region) const {
    fail(region, "this is a Sui Move package; assay reads Aptos Move");
  }

  const toml::table& section(const toml::table& table, std::string_view name) const {
    static const toml::table absent;
    const toml::node* node = table.get(name);
    for (const auto& [key, other] : node == nullptr ? table : absent) {
      if (lower_case(key.str()) == name) {
        fail(key.source(), fmt::format("write `{}` in small letters", name));
      }
    }
    if (node != nullptr && !node->is_table()) {
      fail(node->source(), fmt::format("`{}` must be a table", name));
    }
    return node == nullptr ? absent : *node->as_table();
  }

  std::string text(const toml::table& table, std::string_view name) const {
    const toml::node* node = table.get(name);
    if (node != nullptr && !node->is_string()) {
      fail(node->source(), fmt::format("`{}` must be a string, in quotes", name));
    }
    return node == nullptr ? "" : node->value_or(std::string());
  }

  std::vector<Manifest::Address> addresses(const toml::table& table, bool may_rename) const {
    std::vector<Manifest::Address> all;
    for (const auto& [key, node] : table) {
      const std::string written = text(table, key.str());
      Manifest::Address& address = all.emplace_back(Manifest::Address{
          std::string(key.str()), parse_address(trim(written)), {}, place_of(key.source())});
      if (!address.value && may_rename && is_identifier(written)) {
        address.renames = written;
      } else if (!address.value && written != "_") {
        fail(node.source(), "expected an address of up to 64 hexadecimal digits, or \"_\"");
      }
    }
    return all;
  }

  Manifest::Dependency dependency(const toml::key& key, const toml::node& node) const {
    if (!node.is_table()) {
      fail(node.source(), R"(a dependency is a table, such as { local = "../other" })");
    }
    const toml::table& table = *node.as_table();
    Manifest::Dependency result{
        std::string(key.str()), text(table, "local"),
        text(table, "git"),     text(table, "rev"),
        text(table, "subdir"),  addresses(section(table, "addr_subst"), true),
        place_of(key.source())};
    if (result.name == "Sui" || contains(lower_case(result.git), "mystenlabs/sui")) {
      refuse_sui(key.source());
    }
    if (!result.git.empty() && (result.revision.empty() || !result.local.empty())) {
      fail(key.source(), "a `git` dependency has a `rev`, and no `local`");
    }
    return result;
  }

  fs::path file_;
};

}  // namespace

Manifest read_manifest(const fs::path& file) { return Reader(file).read(); }

}  // namespace assay::move
