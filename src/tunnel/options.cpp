#include "tunnel/options.h"

#include <toml++/toml.h>

#include <cmath>

#include "base/text.h"
#include "report/refusal.h"

namespace assay::tunnel {
namespace {

using View = toml::node_view<const toml::node>;

class Reader {
 public:
  Reader(fs::path file, Options& options) : file_(std::move(file)), options_(options) {}

  void read(View tunnel) {
    allow(tunnel, {"level", "all_imports", "baseline", "compile_commands", "phase", "cell",
                   "ranges", "loop", "otlp"});
    options_.grain = choice(tunnel["level"], grain_names()).value_or(options_.grain);
    options_.estimator = choice(tunnel["phase"], estimator_names());
    const View all = tunnel["all_imports"];
    require(!all || all.is_boolean(), all, "expected true or false");
    options_.counts_all_imports = all.value_or(false);
    options_.baseline = path(tunnel["baseline"]);
    options_.compile_commands = path(tunnel["compile_commands"]);
    read_cell(tunnel["cell"]);
    read_ranges(tunnel["ranges"]);
    allow(tunnel["otlp"], {"unit", "state"});
    options_.spans = {text(tunnel["otlp"]["unit"]), texts(tunnel["otlp"]["state"])};
    for (const View loop : items(tunnel["loop"])) {
      options_.loops.push_back(read_loop(loop));
    }
  }

 private:
  void read_cell(View given) {
    allow(given, {"centre", "center", "radius", "beta"});
    Cell& cell = options_.cell;
    cell.centre = numbers(given[given["center"] ? "center" : "centre"]);
    cell.radius = positive(given["radius"]).value_or(cell.radius);
    cell.beta = positive(given["beta"]).value_or(cell.beta);
  }

  void read_ranges(View given) {
    if (!given) {
      return;
    }
    require(given.is_table(), given, "expected a table, with rows such as ledger = [0, 1000]");
    for (const auto& [unit, node] : *given.as_table()) {
      const View value(node);
      Range& range = options_.ranges[std::string(unit.str())] = {.place = place_of(node.source())};
      for (const View pair : value[0].is_array() ? items(value) : std::vector{value}) {
        const Interval bounds{pair[0].value_or(double{NAN}), pair[1].value_or(double{NAN})};
        require(bounds.low <= bounds.high && !pair[2], pair,
                "expected [least, most], or one such pair for each dimension");
        range.bounds.push_back(bounds);
      }
    }
  }

  AffineMap read_map(View given) const {
    AffineMap map{.scale = numbers(given["scale"]), .offset = numbers(given["offset"])};
    for (const View row : items(given["matrix"])) {
      map.matrix.push_back(numbers(row));
    }
    return map;
  }

  LoopSpec read_loop(View given) const {
    allow(given, {"units", "expect", "offset", "scale", "matrix", "over", "steps", "tolerance"});
    LoopSpec loop{.units = texts(given["units"]),
                  .map = read_map(given),
                  .sums_units = choice<bool>(given["over"], {{"units", true}, {"state", false}}),
                  .tolerance = positive(given["tolerance"]),
                  .place = place_of(given.node()->source())};
    require(!loop.units.empty() &&
                std::set(loop.units.begin(), loop.units.end()).size() == loop.units.size(),
            given, "a loop needs `units`, in order, each named once");
    const Expectation implied = given["scale"] || given["matrix"] ? Expectation::Affine
                                : given["offset"]                 ? Expectation::Offset
                                                                  : Expectation::Identity;
    loop.expectation = choice(given["expect"], expectation_names()).value_or(implied);
    const bool is_sum = loop.expectation == Expectation::ConservedSum;
    require(implied == (is_sum ? Expectation::Identity : loop.expectation), given["expect"],
            "\"offset\" takes `offset`; \"affine\" takes `scale` or `matrix`, and may take "
            "`offset`; the others take none of them");
    require(is_sum || !given["over"], given["over"], "only \"conserved-sum\" takes `over`");
    for (const View step : items(given["steps"])) {
      allow(step, {"offset", "scale", "matrix"});
      loop.steps.push_back(read_map(step));
    }
    require(!given["steps"] || (!is_sum && loop.steps.size() == loop.units.size()), given["steps"],
            "expected one step for each edge, and none for a conserved sum");
    return loop;
  }

  /// A lone value counts as a list of one.
  static std::vector<View> items(View given) {
    std::vector<View> all(given && !given.is_array() ? 1 : 0, given);
    for (std::size_t at = 0; given[at]; ++at) {
      all.push_back(given[at]);
    }
    return all;
  }

  std::vector<double> numbers(View given) const {
    std::vector<double> all;
    for (const View item : items(given)) {
      all.push_back(item.value_or(double{NAN}));
      require(item.is_number() && std::isfinite(all.back()), item, "expected a number");
    }
    return all;
  }

  std::optional<double> positive(View given) const {
    const std::optional<double> value = given.value<double>();
    require(!given || (value && *value > 0 && std::isfinite(*value)), given,
            "expected a number above 0");
    return value;
  }

  std::string text(View given) const {
    require(!given || given.is_string(), given, "expected a string");
    return given.value_or(std::string());
  }

  std::vector<std::string> texts(View given) const {
    std::vector<std::string> all;
    std::ranges::transform(items(given), std::back_inserter(all),
                           [&](View one) { return text(one); });
    return all;
  }

  fs::path path(View given) const {
    if (!given) {
      return {};
    }
    fs::path whole = fs::weakly_canonical(file_.parent_path() / text(given));
    require(is_within(whole, file_.parent_path()), given, "expected a file within the project");
    return whole;
  }

  template <typename Value>
  std::optional<Value> choice(View given, const std::map<std::string, Value>& names) const {
    std::string name = lower_case(text(given));
    std::ranges::replace_if(name, [](char byte) { return byte == '_' || byte == ' '; }, '-');
    require(!given || names.contains(name), given,
            fmt::format("expected one of \"{}\"", fmt::join(std::views::keys(names), "\", \"")));
    return given ? std::optional(names.at(name)) : std::nullopt;
  }

  void allow(View table, std::initializer_list<std::string_view> keys) const {
    if (!table) {
      return;
    }
    require(table.is_table(), table, "expected a table");
    for (const auto& [key, node] : *table.as_table()) {
      if (std::ranges::count(keys, key.str()) == 0) {
        fail(key.source(), fmt::format("unknown setting `{}`; here there are {}", key.str(),
                                       fmt::join(keys, ", ")));
      }
    }
  }

  void require(bool holds, View at, std::string_view otherwise) const {
    if (!holds) {
      fail(at.node()->source(), otherwise);
    }
  }

  Place place_of(const toml::source_region& region) const {
    return {file_, static_cast<int>(region.begin.line), static_cast<int>(region.begin.column)};
  }

  [[noreturn]] void fail(const toml::source_region& region, std::string_view cause) const {
    throw report::Refusal(
        {{.rule = "settings", .message = std::string(cause), .place = place_of(region)}});
  }

  fs::path file_;
  Options& options_;
};

}  // namespace

const std::map<std::string, Grain>& grain_names() {
  static const std::map<std::string, Grain> names{
      {"function", Grain::Function}, {"file", Grain::File}, {"package", Grain::Package}};
  return names;
}

const std::map<std::string, Estimator>& estimator_names() {
  static const std::map<std::string, Estimator> names{
      {"raw", Estimator::Raw}, {"event", Estimator::Event}, {"analytic", Estimator::Analytic}};
  return names;
}

const std::map<std::string, Expectation>& expectation_names() {
  using enum Expectation;
  static const std::map<std::string, Expectation> names{{"identity", Identity},
                                                        {"offset", Offset},
                                                        {"affine", Affine},
                                                        {"conserved-sum", ConservedSum}};
  return names;
}

Options read_options(const fs::path& project, settings::Settings settings) {
  Options options{.settings = std::move(settings)};
  if (const std::optional<fs::path> file = settings::project_file(project)) {
    // Its syntax was checked when `settings` were read.
    const toml::table table = toml::parse(read_file(*file));
    Reader(*file, options).read(table["tunnel"]);
  }
  return options;
}

}  // namespace assay::tunnel
