#include "shard/saved.h"

#include <fmt/ranges.h>

#include <set>

#include "base/digest.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "report/document.h"
#include "store/store.h"

namespace assay::shard {
namespace {

std::string text_of(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Shards may run in checkouts at different places, and a path may lead out of the root.
fs::path top_of(const fs::path& root) {
  return find_upwards(root,
                      [](const fs::path& folder) {
                        std::error_code absent;
                        return fs::exists(folder / ".git", absent);
                      })
      .value_or(root);
}

/// The digests of what a shard read.
Json inputs_of(const Origin& origin, const fs::path& top) {
  const fs::path cache = store::cache_folder().value_or("");
  // Every shard reads all the files of these kinds. Which others it reads depends on its share.
  Json planned = Json::object();
  Json others = Json::object();
  std::multiset<Digest> outside;
  for (const fs::path& read : origin.read.files()) {
    const fs::path file = read.lexically_normal();
    const std::string kind = lower_case(file.extension().native());
    const bool is_source = kind == ".move" || kind == ".p" || kind == ".pproj";
    // What git ignores shows in which files there are.
    if (std::error_code absent; !fs::is_regular_file(file, absent) ||
                                is_within(file, top / ".git") || file.filename() == ".gitignore") {
      continue;
    }
    if (is_source && origin.read.has_changed(read)) {
      throw Error("{} changed while this shard ran", file.string());
    }
    if (is_within(file, top) && (cache.empty() || !is_within(file, cache))) {
      (is_source || kind == ".toml"
           ? planned
           : others)["the file " + file.lexically_relative(origin.root).native()] =
          digest_file(file);
    } else if (is_source) {
      outside.insert(digest_file(file));
    }
  }
  planned["the sources of a dependency"] = digest_bytes(fmt::format("{}", fmt::join(outside, "")));
  return {{"planned", std::move(planned)}, {"inputs", std::move(others)}};
}

class ShardReport : public report::Report {
 public:
  ShardReport(std::unique_ptr<Report> share, const Origin& origin, Handover handover)
      : share_(std::move(share)), findings_(share_->findings().begin(), share_->findings().end()) {
    const fs::path top = top_of(origin.root);
    saved_ = {{"format", format_version},
              {"job", share_->job()},
              {"index", origin.shard.index},
              {"count", origin.shard.count},
              {"root", origin.root},
              {"top", top},
              {"terms", origin.terms},
              {"fail_on", origin.fail_on},

              {"common", std::move(handover.common)},
              {"own", std::move(handover.own)}};
    saved_.update(inputs_of(origin, top));
    saved_["seal"] = digest_bytes(text_of(saved_));
    findings_.push_back(
        {.rule = "shard",
         .level = report::Level::Note,
         .message = fmt::format("this is shard {} of {}, and not the job's result",
                                origin.shard.index, origin.shard.count),
         .place = {origin.root},
         .next_step = "save each shard's --json, and give them all to `assay report --merge`"});
  }

  std::string_view job() const override { return share_->job(); }
  std::span<const report::Finding> findings() const override { return findings_; }
  void print_summary(report::Terminal& terminal) const override { share_->print_summary(terminal); }
  std::string illustrate(const report::PathStyle& paths) const override {
    return share_->illustrate(paths);
  }

  void write_fields(report::JsonWriter& json) const override {
    share_->write_fields(json);
    json.key("shard");
    json.token(text_of(saved_));
  }

 private:
  std::unique_ptr<Report> share_;
  std::vector<report::Finding> findings_;
  Json saved_;
};

struct Saved {
  std::string name;
  Json fields;

  unsigned index() const { return fields.at("index"); }
};

Saved read_shard(const fs::path& file) {
  const std::string name = report::PathStyle{fs::current_path(), {}}.show(file);
  const std::string text = read_file(file);
  if (trim(text).empty()) {
    throw Error("{} is empty: that shard could not do the job, or was stopped. Its log says why",
                name);
  }
  const report::Document document = report::parse_document(text, name);
  if (!document.contains("shard") || !document.at("shard").is_object()) {
    throw Error("{} is not a shard: the run that printed it had no --shard", name);
  }
  Json fields = document.at("shard");
  if (fields["format"] != format_version) {
    throw Error("{} has another shard format than {}, so a newer assay may have written it", name,
                format_version);
  }
  const Json seal = fields["seal"];
  fields.erase("seal");
  if (seal != digest_bytes(text_of(fields))) {
    throw Error("{} has changed since assay wrote it; run that shard again", name);
  }
  return {name, std::move(fields)};
}

std::vector<Saved> read_shards(std::span<const fs::path> paths) {
  std::vector<Saved> all;
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) {
      all.push_back(read_shard(path));
      continue;
    }
    // Not a survey: a folder of results is likely to be one that git ignores.
    std::set<fs::path> files;
    for (const fs::path& file : fs::recursive_directory_iterator(path)) {
      throw_if_interrupted();
      if (lower_case(file.extension().native()) == ".json" && !fs::is_directory(file)) {
        files.insert(file);
      }
    }
    std::ranges::transform(files, std::back_inserter(all), read_shard);
  }
  if (all.empty()) {
    throw Error("there are no shards to merge: name the files that `--shard I/N --json` printed");
  }
  std::ranges::stable_sort(all, {}, &Saved::index);
  return all;
}

void move_paths(Json& value, const std::string& from, const std::string& to) {
  if (value.is_structured()) {
    for (Json& inner : value) {
      move_paths(inner, from, to);
    }
  } else if (value == from) {
    value = to;
  } else if (value.is_string()) {
    auto& text = value.get_ref<std::string&>();
    const std::string start = fs::path(to) / "";
    for (std::size_t at = 0; (at = text.find(from + '/', at)) != std::string::npos; ++at) {
      // A message may hold a path, and a path may hold the same names further on.
      if (at == 0 || contains(" \n`'\"(=", std::string_view(text).substr(at - 1, 1))) {
        text.replace(at, from.size() + 1, start);
        at += start.size() - 1;
      }
    }
  }
}

void move_to(const fs::path& root, Saved& shard) {
  fs::path from = shard.fields.at("root");
  fs::path to = root;
  const fs::path top = shard.fields.at("top");
  while (from != top && from.has_relative_path() && from.filename() == to.filename()) {
    from = from.parent_path();
    to = to.parent_path();
  }
  if (from != to) {
    move_paths(shard.fields, from, to);
  }
}

[[noreturn]] void refuse(const Saved& first, const Saved& other, std::string_view what) {
  throw Error("{} and {} are not shards of one run: they differ in {}", first.name, other.name,
              what);
}

void require_same(const Saved& first, const Saved& other, const char* part) {
  const Json& left = first.fields.at(part);
  const Json& right = other.fields.at(part);
  for (const Json* side : {&left, &right}) {
    for (const auto& item : side->items()) {
      const std::string& name = item.key();
      if (!left.contains(name) || !right.contains(name) || left.at(name) != right.at(name)) {
        const auto shown = [&](const Json& fields) {
          return shorten(fields.value(name, "not given"), 100);
        };
        refuse(first, other,
               std::string_view(part) == "terms"
                   ? fmt::format("{} ({}; {})", name, shown(left), shown(right))
                   : name);
      }
    }
  }
}

void require_one_run(std::span<const Saved> all) {
  const Saved& first = all.front();

  std::map<std::string, std::pair<const Saved*, const Json*>> inputs;
  for (const Saved& other : all) {
    if (other.fields.at("job") != first.fields.at("job")) {
      refuse(first, other, "the job");
    }
    if (other.fields.at("count") != first.fields.at("count")) {
      refuse(first, other, "the number of shards");
    }
    require_same(first, other, "terms");
    require_same(first, other, "planned");
    for (const auto& input : other.fields.at("inputs").items()) {
      const auto [reader, digest] =
          inputs.try_emplace(input.key(), &other, &input.value()).first->second;
      if (*digest != input.value()) {
        refuse(*reader, other, input.key());
      }
    }
    require_same(first, other, "common");
  }
}

void require_each_once(std::span<const Saved> all) {
  const unsigned count = std::min(all.front().fields.at("count").get<unsigned>(), most_shards);
  if (const auto twin = std::ranges::adjacent_find(all, {}, &Saved::index); twin != all.end()) {
    throw Error("shard {} of {} is repeated: it is both {} and {}", twin->index(), count,
                twin->name, std::next(twin)->name);
  }
  std::vector<unsigned> missing;
  for (unsigned index = 1; index <= count; ++index) {
    if (!std::ranges::binary_search(all, index, {}, &Saved::index)) {
      missing.push_back(index);
    }
  }
  if (!missing.empty()) {
    throw Error("{} {} of {} {} missing, so there is no result",
                missing.size() == 1 ? "shard" : "shards", fmt::join(missing, ", "), count,
                missing.size() == 1 ? "is" : "are");
  }
}

}  // namespace

std::unique_ptr<report::Report> as_shard(std::unique_ptr<report::Report> share,
                                         const Origin& origin, Handover handover) {
  return std::make_unique<ShardReport>(std::move(share), origin, std::move(handover));
}

void require_whole(std::string_view text, const fs::path& file) {
  if (contains(text, "\"seal\"") && report::parse_document(text, file.native()).contains("shard")) {
    throw Error("{} is one shard of a run; give all of them to `assay report --merge`",
                file.string());
  }
}

Run read_run(std::span<const fs::path> paths, const std::optional<fs::path>& root) {
  std::vector<Saved> all = read_shards(paths);
  const Json& first = all.front().fields;
  Run run{first.at("job"), root.value_or(first.at("root").get<fs::path>()), first.at("fail_on")};
  for (Saved& shard : all) {
    move_to(run.root, shard);
  }
  require_one_run(all);
  require_each_once(all);
  for (Saved& shard : all) {
    Handover& handover = run.shards.emplace_back();
    handover.common = std::move(shard.fields.at("common"));
    handover.own = std::move(shard.fields.at("own"));
  }
  return run;
}

}  // namespace assay::shard
