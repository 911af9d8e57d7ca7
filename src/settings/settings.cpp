#include "settings/settings.h"

#include <toml++/toml.h>

#include <limits>
#include <system_error>

#include "base/error.h"
#include "base/text.h"

namespace assay::settings {
namespace {

enum class Owner : std::uint8_t { User, Project };

class Reader {
 public:
  Reader(const fs::path& file, Owner owner) : source_(file), owner_(owner) {}

  Settings read() {
    toml::table table;
    try {
      table = toml::parse(source_.text());
    } catch (const toml::parse_error& error) {
      fail(error.source(), error.description());
    }
    for (const auto& [key, node] : table) {
      if (key == "verify" && node.is_table()) {
        for (const auto& [inner_key, inner] : *node.as_table()) {
          read_verify(inner_key, inner);
        }
      } else if (key == "port" && node.is_table()) {
        for (const auto& [inner_key, inner] : *node.as_table()) {
          read_port(inner_key, inner);
        }
      } else if (key != "tunnel") {  // That job reads its own.
        read_general(key, node);
      }
    }
    return std::move(settings_);
  }

 private:
  void read_general(const toml::key& key, const toml::node& node) {
    if (key == "jobs") {
      settings_.jobs = number<unsigned>(node, 1, most_jobs);
    } else if (key == "timeout") {
      settings_.timeout = number<double>(node, least_seconds, most_seconds);
    } else if (key == "memory") {
      settings_.memory = number<std::uint64_t>(node, 1, most_mebibytes);
    } else if (key == "seed") {
      settings_.seed = number<std::uint64_t>(node, 0, std::numeric_limits<std::int64_t>::max());
    } else if (key == "fail_on") {
      settings_.fail_on = choice(node, fail_on_names());
      if (settings_.fail_on == report::FailOn::Never) {
        require_user(key, "let errors pass");
      }
    } else if (key == "exclude") {
      for (const auto& [pattern, place] : texts(node)) {
        settings_.excluded.add(pattern, fs::path(source_.file()).parent_path(), file_name);
      }
    } else if (key == "sandbox") {
      require_user(key, "change the sandbox");
      settings_.sandbox = choice(node, sandbox_names());
    } else if (key == "readable") {
      require_user(key, "widen the sandbox");
      for (const auto& [path, place] : texts(node)) {
        if (!path.starts_with('/')) {
          fail(node.source(), "expected absolute paths");
        }
        settings_.readable.emplace_back(path);
      }
    } else {
      fail(key.source(),
           fmt::format("unknown setting `{}`; there are jobs, timeout, memory, seed, fail_on and "
                       "exclude, [tunnel], and under [verify], allow_axioms and min_trust",
                       key.str()));
    }
  }

  void read_verify(const toml::key& key, const toml::node& node) {
    if (key == "allow_axioms") {
      for (auto& [axiom, place] : texts(node)) {
        settings_.allowances.push_back({std::move(axiom), std::move(place)});
      }
    } else if (key == "min_trust") {
      settings_.min_trust = number<int>(node, 1, highest_trust);
    } else {
      fail(key.source(),
           fmt::format("unknown setting `{}`; [verify] has allow_axioms and min_trust", key.str()));
    }
  }

  void read_port(const toml::key& key, const toml::node& node) {
    PortSettings& port = settings_.port;
    const std::map<std::string_view, fs::path*> paths{
        {"c", &port.c}, {"rust", &port.rust}, {"tests", &port.tests}};
    if (key == "pairs" && node.is_table()) {
      for (const auto& [name, partners] : *node.as_table()) {
        for (const auto& [partner, place] :
             partners.is_array()
                 ? texts(partners)
                 : std::vector{std::pair(text(partners), place_of(partners.source()))}) {
          port.pairs.push_back({std::string(name.str()), partner, place});
        }
      }
    } else if (key == "program") {
      port.program = text(node);
    } else if (key == "any_order") {
      if (!node.is_boolean()) {
        fail(node.source(), "expected true or false");
      }
      port.allows_any_order = node.value_or(false);
    } else if (paths.contains(key.str())) {
      const fs::path home = fs::path(source_.file()).parent_path();
      *paths.at(key.str()) = fs::weakly_canonical(home / text(node));
      if (!is_within(*paths.at(key.str()), home)) {
        require_user(key, "name a path outside the project");
      }
    } else {
      fail(key.source(), fmt::format("unknown setting `{}`; [port] has c, rust, tests, program, "
                                     "any_order and the table pairs",
                                     key.str()));
    }
  }

  std::string text(const toml::node& node) const {
    if (!node.is_string()) {
      fail(node.source(), "expected a string");
    }
    return node.value_or(std::string());
  }

  template <typename Number>
  Number number(const toml::node& node, Number least, Number most) const {
    const std::optional<Number> value = node.is_number() ? node.value<Number>() : std::nullopt;
    if (value && *value >= least && *value <= most) {
      return *value;
    }
    fail(node.source(), fmt::format("expected a number from {} to {}", least, most));
  }

  template <typename Value>
  Value choice(const toml::node& node, const std::map<std::string, Value>& names) const {
    std::string all;
    for (const auto& [name, value] : names) {
      if (lower_case(node.value_or(std::string())) == name) {
        return value;
      }
      all += fmt::format("{}\"{}\"", all.empty() ? "" : ", ", name);
    }
    fail(node.source(), "expected one of " + all);
  }

  std::vector<std::pair<std::string, Place>> texts(const toml::node& node) const {
    constexpr std::string_view expected = R"(expected a list of strings, such as ["a", "b"])";
    if (!node.is_array()) {
      fail(node.source(), expected);
    }
    std::vector<std::pair<std::string, Place>> items;
    for (const toml::node& item : *node.as_array()) {
      if (!item.is_string()) {
        fail(item.source(), expected);
      }
      items.emplace_back(item.value_or(std::string()), place_of(item.source()));
    }
    return items;
  }

  void require_user(const toml::key& key, std::string_view power) const {
    if (owner_ == Owner::Project) {
      fail(key.source(),
           fmt::format("a project's settings cannot {}; use a flag, or your own settings file",
                       power));
    }
  }

  Place place_of(const toml::source_region& region) const {
    return {source_.file(), static_cast<int>(region.begin.line),
            static_cast<int>(region.begin.column)};
  }

  [[noreturn]] void fail(const toml::source_region& region, std::string_view cause) const {
    const Place place = place_of(region);
    throw Error("{}:{}:{}: {}\n{:>6} | {}", place.file, place.line, place.column, cause, place.line,
                shorten(source_.line(place.line), 160));
  }

  Source source_;
  Owner owner_;
  Settings settings_;
};

bool has_settings(const fs::path& folder) {
  std::error_code absent;
  return fs::exists(folder / file_name, absent);
}

Settings read_project(const fs::path& folder) {
  const std::optional<fs::path> file = project_file(folder);
  return file ? Reader(*file, Owner::Project).read() : Settings{};
}

void override_with(Settings& base, const Settings& over) {
  const auto take = [&](auto member) {
    if (over.*member) {
      base.*member = over.*member;
    }
  };
  take(&Settings::jobs);
  take(&Settings::timeout);
  take(&Settings::memory);
  take(&Settings::seed);
  take(&Settings::fail_on);
  take(&Settings::sandbox);
  take(&Settings::min_trust);
}

}  // namespace

const std::map<std::string, report::FailOn>& fail_on_names() {
  using report::FailOn;
  static const std::map<std::string, FailOn> names{
      {"error", FailOn::Error}, {"warning", FailOn::Warning}, {"never", FailOn::Never}};
  return names;
}

const std::map<std::string, process::SandboxKind>& sandbox_names() {
  using process::SandboxKind;
  static const auto names = [] {
    std::map<std::string, SandboxKind> all;
    for (const SandboxKind kind : {SandboxKind::Automatic, SandboxKind::Bubblewrap,
                                   SandboxKind::Landlock, SandboxKind::None}) {
      all.emplace(name_of(kind), kind);
    }
    return all;
  }();
  return names;
}

std::optional<fs::path> project_file(const fs::path& folder) {
  const auto home = find_upwards(folder, has_settings);
  if (!home) {
    return std::nullopt;
  }
  // An error would otherwise quote a line of whatever file the link leads to.
  if (!is_within(fs::canonical(*home / file_name), *home)) {
    throw Error("{} is a link that leads out of its project", (*home / file_name).string());
  }
  return *home / file_name;
}

Settings resolve(const Settings& flags, const fs::path& folder) {
  const auto own_folder = user_folder("XDG_CONFIG_HOME", ".config");
  Settings settings = own_folder && has_settings(*own_folder)
                          ? Reader(*own_folder / file_name, Owner::User).read()
                          : Settings{};
  Settings project = read_project(folder);
  override_with(settings, project);
  override_with(settings, flags);
  settings.excluded = std::move(project.excluded);
  settings.port = std::move(project.port);
  return settings;
}

std::vector<Allowance> project_allowances(const fs::path& folder) {
  return read_project(folder).allowances;
}

}  // namespace assay::settings
