#include <simdjson.h>

#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>

#include "base/error.h"
#include "base/text.h"
#include "tunnel/graph/graph_file.h"
#include "tunnel/stored.h"

namespace assay::tunnel {
namespace {

namespace json = simdjson::ondemand;

/// Past this, a variance would overflow.
constexpr double highest_frequency = 1e150;

class GraphReader {
 public:
  explicit GraphReader(const fs::path& file) : file_(file), graph_{.files = {file}} {
    require_moderate_size(file);
    std::error_code reported_below;
    text_.reserve(fs::is_regular_file(file, reported_below)
                      ? fs::file_size(file) + simdjson::SIMDJSON_PADDING
                      : 0);
    read_pieces(file, [&](std::string_view piece) { return !text_.append(piece).empty(); });
    text_.erase(0, text_.size() - without_byte_order_mark(text_).size());
    text_.reserve(text_.size() + simdjson::SIMDJSON_PADDING);
    counted_ = text_.data();
  }

  Graph read() {
    json::parser parser;
    try {
      json::document document = parser.iterate(text_);
      read_document(document);
    } catch (const simdjson::simdjson_error&) {
      require_json(file_, text_);
      fail(site_, fmt::format("expected {}", expected_));
    }
    connect();
    return std::move(graph_);
  }

 private:
  /// A stretch of `tags_`, in order.
  struct Tags {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };
  struct Entry {
    std::string_view from;
    std::string_view to;
    Site site;
    EdgeKind kind = EdgeKind::Eager;
    std::optional<bool> has_gap;
  };

  void read_document(json::document& document) {
    bool has_units = false;
    bool has_edges = false;
    bool is_own = false;
    for (json::field field : document.get_object()) {
      const std::string_view key = field.unescaped_key();
      move_to(field.value());
      expected_ = "an array of objects";
      if (key == "units" || key == "edges") {
        (key == "units" ? has_units : has_edges) = true;
        for (json::value item : field.value().get_array()) {
          move_to(item);
          expected_ = "an object";
          key == "units" ? read_unit(item) : read_edge(item, is_own);
        }
      } else if (key == "format") {
        is_own = field.value().raw_json_token().starts_with("\"assay-");
      } else if (key == "version" && is_own) {
        expected_ = "a whole number";
        require_known_version(file_, field.value().get_int64());
      }
    }
    if (!has_units || !has_edges || document.current_location().error() == simdjson::SUCCESS) {
      require_json(file_, text_);
      fail({0, 1, 1}, "a graph needs `units` and `edges`");
    }
  }

  void read_unit(json::value item) {
    Unit unit{.site = site_};
    std::optional<std::string_view> id;
    std::optional<double> frequency;
    std::optional<Tags> aperture;
    std::optional<Tags> production;
    for (json::field field : item.get_object()) {
      const std::string_view key = field.unescaped_key();
      if (key == "id") {
        expected_ = "a string for `id`";
        id = field.value().get_string().value();
      } else if (key == "freq_est") {
        expected_ = "a finite number for `freq_est`";
        frequency = field.value().get_double().value();
      } else if (key == "aperture" || key == "production") {
        expected_ = "arrays of strings for `aperture` and `production`";
        (key == "aperture" ? aperture : production) = read_tags(field.value());
      }
    }
    if (!id || !frequency || !aperture || !production) {
      fail(site_, fmt::format("this unit has no `{}`", !id          ? "id"
                                                       : !frequency ? "freq_est"
                                                       : !aperture  ? "aperture"
                                                                    : "production"));
    }
    if (std::abs(*frequency) > highest_frequency) {
      fail(site_, fmt::format("`freq_est` is past the limit of {}", highest_frequency));
    }
    const auto [known, is_new] =
        by_id_.try_emplace(*id, static_cast<UnitIndex>(graph_.units.size()));
    if (!is_new) {
      fail(site_, fmt::format("duplicate id `{}`: the unit at line {} has it too",
                              shorten(*id, 200), graph_.units[known->second].site.line));
    }
    unit.id = *id;
    unit.frequency = *frequency;
    unit.content = mix(std::bit_cast<std::uint64_t>(*frequency));
    graph_.units.push_back(std::move(unit));
    apertures_.push_back(*aperture);
    productions_.push_back(*production);
  }

  Tags read_tags(json::value list) {
    const auto begin = static_cast<std::uint32_t>(tags_.size());
    for (json::value tag : list.get_array()) {
      tags_.push_back(tag.get_string().value());
    }
    std::sort(tags_.begin() + begin, tags_.end());
    return {begin, static_cast<std::uint32_t>(tags_.size())};
  }

  void read_edge(json::value item, bool is_own) {
    Entry entry{.site = site_};
    for (json::field field : item.get_object()) {
      const std::string_view key = field.unescaped_key();
      if (key == "from" || key == "to") {
        expected_ = "strings for `from` and `to`";
        (key == "from" ? entry.from : entry.to) = field.value().get_string().value();
      } else if (is_own && key == "gap") {
        expected_ = "0 or 1 for `gap`";
        entry.has_gap = field.value().get_double().value() > 0;
      } else if (is_own && key == "kind") {
        expected_ = "a string for `kind`";
        const auto* kind = std::ranges::find(edge_kind_names, field.value().get_string().value());
        entry.kind =
            static_cast<EdgeKind>((kind - edge_kind_names.begin()) % edge_kind_names.size());
      }
    }
    if (entry.from.data() == nullptr || entry.to.data() == nullptr) {
      fail(site_, "an edge needs `from` and `to`");
    }
    entries_.push_back(entry);
  }

  bool share_a_tag(Tags few, Tags many) const {
    if (few.end - few.begin > many.end - many.begin) {
      std::swap(few, many);
    }
    return std::any_of(tags_.begin() + few.begin, tags_.begin() + few.end, [&](auto tag) {
      return std::binary_search(tags_.begin() + many.begin, tags_.begin() + many.end, tag);
    });
  }

  void connect() {
    graph_.edges.reserve(entries_.size());
    for (const Entry& entry : entries_) {
      const auto from = by_id_.find(entry.from);
      const auto to = by_id_.find(entry.to);
      if (from == by_id_.end() || to == by_id_.end()) {
        graph_.dangling.push_back(
            {graph_.place(entry.site),
             fmt::format("{} → {}: there is no unit `{}`", entry.from, entry.to,
                         from == by_id_.end() ? entry.from : entry.to)});
        continue;
      }
      const bool fits = share_a_tag(productions_[from->second], apertures_[to->second]);
      graph_.edges.push_back(
          {from->second, to->second, entry.kind, entry.has_gap.value_or(!fits), entry.site});
    }
  }

  /// Values come in the order of the text, so each line end is counted once.
  void move_to(json::value& value) {
    const char* target = value.raw_json_token().data();
    for (; counted_ < target; ++counted_) {
      if (*counted_ == '\n') {
        site_ = {0, site_.line + 1, 1};
      } else {
        site_.column += starts_character(*counted_) ? 1 : 0;
      }
    }
  }

  [[noreturn]] void fail(Site site, std::string_view cause) const {
    throw Error("{}:{}:{}: {}", file_.string(), site.line, site.column, cause);
  }

  const fs::path& file_;
  Graph graph_;
  std::string text_;
  const char* counted_ = nullptr;
  Site site_{0, 1, 1};
  std::string_view expected_ = "an object with `units` and `edges`";
  boost::unordered_flat_map<std::string_view, UnitIndex> by_id_;
  std::vector<std::string_view> tags_;
  std::vector<Tags> apertures_;
  std::vector<Tags> productions_;
  std::vector<Entry> entries_;
};

}  // namespace

Graph read_graph(const fs::path& file) { return GraphReader(file).read(); }

}  // namespace assay::tunnel
