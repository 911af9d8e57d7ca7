#include "port/compare/links.h"

#include <fmt/ranges.h>

#include "base/text.h"

namespace assay::port {
namespace {

using trace::Leaf;
using Kind = Column::Kind;

constexpr std::size_t most_rows = 700;
constexpr std::size_t most_aligned = 64;

/// A C call and the Rust call that seems to answer it.
struct Row {
  const Sample* c;
  const Sample* rust;
  bool is_clean;
};

/// In order, so that they share as many values as can be.
void align_by_values(std::span<const Sample> c, std::span<const Sample> rust, bool is_clean, std::vector<Row>& rows) {
  c = c.first(std::min(c.size(), most_aligned));
  rust = rust.first(std::min(rust.size(), most_aligned));
  const auto gain = [&](std::size_t left, std::size_t right) {
    const std::size_t shared = shared_marks(c[left], rust[right]);
    return 4 * shared * shared + (left == right ? 2 : 0);
  };
  std::vector best(c.size() + 1, std::vector<std::size_t>(rust.size() + 1));
  for (std::size_t left = c.size(); left-- > 0;) {
    for (std::size_t right = rust.size(); right-- > 0;) {
      best[left][right] = std::max({best[left + 1][right], best[left][right + 1], best[left + 1][right + 1] + gain(left, right)});
    }
  }
  for (std::size_t left = 0, right = 0; left < c.size() && right < rust.size();) {
    if (gain(left, right) > 0 && best[left][right] == best[left + 1][right + 1] + gain(left, right)) {
      rows.push_back({&c[left++], &rust[right++], is_clean});
    } else if (best[left][right] == best[left + 1][right]) {
      ++left;
    } else {
      ++right;
    }
  }
}

std::vector<Row> rows_of(const Survey& survey, const Pair& pair) {
  std::vector<Row> rows;
  for (const auto& [flow, calls] : survey.c[pair.c].flows) {
    const auto others = survey.rust[pair.rust].flows.find(flow);
    if (others == survey.rust[pair.rust].flows.end()) {
      continue;
    }
    const bool is_clean = survey.flows[flow]->is_clean;
    const std::vector<Sample>& rust = others->second.samples;
    const std::size_t first = rows.size();
    align_by_values(calls.samples, rust, is_clean, rows);
    const bool is_in_step = std::all_of(rows.begin() + first, rows.end(), [](const Row& row) { return row.c->ordinal == row.rust->ordinal; });
    const bool may_stay_so = calls.count == others->second.count || (!pair.is_loose && is_in_step);
    for (std::size_t index = most_aligned; may_stay_so && index < std::min(calls.samples.size(), rust.size()); ++index) {
      if (calls.samples[index].ordinal == rust[index].ordinal) {
        rows.push_back({&calls.samples[index], &rust[index], is_clean});
      }
    }
  }
  if (rows.size() > most_rows) {
    // The early calls of every flow, since later ones may follow a fault.
    std::ranges::stable_sort(rows, {}, [](const Row& row) { return row.is_clean ? row.c->ordinal % 61 : row.c->ordinal; });
    rows.resize(most_rows);
  }
  return rows;
}

/// `self.pos` and `p.pos` end alike, and so do `p[..n]` and `p`.
std::string last_name(const Leaf& leaf) {
  const std::string_view path = leaf.path;
  const std::string_view bare = path.ends_with(']') ? path.substr(0, path.rfind('[')) : path;
  return fmt::to_string(fmt::join(words_of(bare.substr(bare.rfind('.') + 1)), ""));
}

bool is_payload(const Leaf& leaf) { return leaf.path == "result.Ok" || leaf.path == "result.Some" || leaf.path == "result.Ok.Some"; }

/// The variant that stands for failure, if this is an `Option` or a `Result`.
std::optional<Value> failure_of(const Leaf& leaf) {
  const auto found = std::ranges::find_if(leaf.names, [](const auto& name) { return name.second == "None" || name.second == "Err"; });
  return found != leaf.names.end() && leaf.names.size() == 2 ? std::optional(found->first) : std::nullopt;
}

double support_from(std::size_t distinct, bool is_telling) {
  constexpr std::array by_count{0.0, 0.2, 0.55, 0.8, 0.88, 0.93, 0.97};
  return by_count.at(std::min(distinct + (is_telling ? 2 : 0), by_count.size() - 1));
}

class Learner {
 public:
  Learner(const Survey& survey, const Pair& pair, std::span<const Row> rows, bool is_output)
      : c_(is_output ? survey.c[pair.c].outputs : survey.c[pair.c].inputs),
        rust_(is_output ? survey.rust[pair.rust].outputs : survey.rust[pair.rust].inputs),
        rows_(rows),
        is_output_(is_output),
        confidence_(pair.confidence) {
    for (const Column& column : c_) {
      c_names_.push_back(last_name(*column.leaf));
    }
  }

  std::vector<Link> learn() const {
    std::vector<Link> links;
    for (const Column& rust : rust_) {
      const std::string name = last_name(*rust.leaf);
      std::optional<Scored> best;
      const auto consider = [&](std::optional<Scored> scored) {
        if (scored && (!best || scored->score > best->score)) {
          best = std::move(scored);
        }
      };
      for (std::size_t index = 0; index < c_.size(); ++index) {
        const double prior = confidence_ * prior_of(c_[index], rust, name == c_names_[index] && name != "result");
        if (c_[index].kind == rust.kind && rust.kind != Kind::Class) {
          consider(try_equality({.c = c_[index], .rust = rust, .prior = prior}));
        }
        if ((rust.kind == Kind::Class || rust.leaf->kind == Leaf::Kind::Bool) && !c_[index].leaf->is_sequence() && c_[index].kind != Kind::Real) {
          consider(try_mapping({.c = c_[index], .rust = rust, .prior = prior}));
        }
      }
      if (rust.leaf->path == "result" && failure_of(*rust.leaf)) {
        consider(try_mapping({.rust = rust, .prior = confidence_ * 0.5}));
      }
      if (best) {
        links.push_back(std::move(best->link));
      }
    }
    return links;
  }

 private:
  struct Scored {
    Link link;
    double score;
  };

  double prior_of(const Column& c, const Column& rust, bool share_a_name) const {
    if (c.leaf->is_sequence() != rust.leaf->is_sequence()) {
      return 0;
    }
    if (c.leaf->path == "result" && c.is_result()) {
      return rust.leaf->path == "result" ? 0.75 : is_payload(*rust.leaf) ? 0.45 : 0;
    }
    if (share_a_name) {
      return c.leaf->depth == rust.leaf->depth ? 0.6 : 0.5;
    }
    const bool is_out_parameter = is_output_ && c.leaf->root == Leaf::Root::Argument && (c.leaf->is_sequence() || c.leaf->path.ends_with("[0]"));
    return is_out_parameter && (rust.leaf->path == "result" || is_payload(*rust.leaf)) ? 0.35 : 0;
  }

  std::pair<Value, Value> values_of(const Link& link, const Row& row) const {
    return is_output_ ? std::pair(output_of(link, row.c->outputs, row.c->has_returned), link.rust.in(row.rust->outputs))
                      : std::pair(link.c.in(row.c->inputs), link.rust.in(row.rust->inputs));
  }

  struct Tally {
    /// Over all rows, and over the clean ones.
    double same = 0;
    double compared = 0;
    double same_when_clean = 0;
    double compared_when_clean = 0;
    boost::container::small_vector<Value, 8> distinct;
    bool is_telling = false;
    /// How often the agreed value changed.
    std::size_t changes = 0;

    double rate() const { return (same + 4 * same_when_clean) / (compared + 4 * compared_when_clean + 0.5); }
  };

  Tally tally(const Link& link) const {
    Tally tally;
    Value last = absent;
    for (const Row& row : rows_) {
      const auto [c, rust] = values_of(link, row);
      const Agreement agreement = compare(link, c, rust);
      tally.compared += agreement != Agreement::Unknown ? 1 : 0;
      tally.compared_when_clean += agreement != Agreement::Unknown && row.is_clean ? 1 : 0;
      if (agreement == Agreement::Same) {
        ++tally.same;
        tally.same_when_clean += row.is_clean ? 1 : 0;
        tally.changes += std::exchange(last, rust) != rust ? 1 : 0;
        if (tally.distinct.size() < 8 && std::ranges::find(tally.distinct, rust) == tally.distinct.end()) {
          tally.distinct.push_back(rust);
          tally.is_telling |= is_telling(link.rust, rust);
        }
      }
    }
    return tally;
  }

  std::optional<Scored> try_equality(Link link) const {
    const Tally found = tally(link);
    link.support = support_from(found.distinct.size(), found.is_telling);
    // What follows a fault rarely agrees, so without clean calls a few telling values must do.
    const bool is_borne_out = link.support > 0.5 && (found.rate() >= 0.5 || (found.compared_when_clean == 0 && found.is_telling && found.rate() >= 0.1));
    const bool is_refuted = found.compared_when_clean > 0 && found.same_when_clean < found.compared_when_clean / 2 && link.prior < 0.7;
    if (!is_borne_out && (link.prior == 0 || is_refuted)) {
      return std::nullopt;
    }
    link.support *= is_borne_out || link.prior >= 0.7 ? 1 : found.rate();
    link.is_key = link.support > 0.5 && (found.compared_when_clean > 0 ? found.same_when_clean >= 0.9 * found.compared_when_clean : found.rate() > 0.7);
    const double score = found.rate() * link.support + 0.25 * link.prior + 0.002 * static_cast<double>(found.distinct.size());
    return Scored{std::move(link), score};
  }

  /// `TOK_PLUS` is `Plus`.
  static void map_by_names(Link& link) {
    for (const auto& [value, name] : link.c.leaf->names) {
      const std::vector<std::string> words = words_of(name);
      for (std::size_t skipped = 0; skipped < words.size() && !link.mapping.contains(value); ++skipped) {
        const std::string ending = fmt::to_string(fmt::join(words.begin() + skipped, words.end(), ""));
        for (const auto& [other, variant] : link.rust.leaf->names) {
          if (fmt::to_string(fmt::join(words_of(variant), "")) == ending) {
            link.mapping[value] = other;
          }
        }
      }
    }
  }

  void map_by_convention(Link& link) const {
    const auto failure = failure_of(*link.rust.leaf);
    if (failure && link.prior > 0 && link.rust.leaf->path == "result" && link.rust.leaf->names.at(*failure) == "Err") {
      link.mapping[never_returned] = *failure;
    }
    if (failure && link.prior > 0 && link.c.leaf != nullptr && link.c.leaf->kind == Leaf::Kind::Signed) {
      link.mapping[~Value{0}] = *failure;
    }
    if (link.c.leaf != nullptr) {
      map_by_names(link);
    }
  }

  std::optional<Scored> try_mapping(Link link) const {
    link.maps_signs = link.c.leaf != nullptr && link.c.kind == Kind::Integer && (failure_of(*link.rust.leaf) || link.rust.kind != Kind::Class);
    map_by_convention(link);
    const bool is_named = link.c.leaf != nullptr && !link.c.leaf->names.empty() && link.mapping.size() >= 2;
    // For each class, the votes for each Rust value. A clean call outvotes any others.
    std::map<Value, std::map<Value, double>> votes;
    constexpr double clean_vote = 1e4;
    for (const Row& row : rows_) {
      const auto [c, rust] = values_of(link, row);
      if (c != absent && rust != absent && (c != never_returned || link.rust.leaf->path == "result")) {
        votes[class_of(link, c)][rust] += row.is_clean ? clean_vote : 1;
      }
      if (votes.size() > link.rust.leaf->names.size() + 8) {
        return std::nullopt;
      }
    }
    for (const auto& [own, others] : votes) {
      const auto [rust, weight] = *std::ranges::max_element(others, {}, [](const auto& vote) { return vote.second; });
      if (weight >= clean_vote || !link.mapping.contains(own)) {
        link.mapping[own] = rust;
      }
    }
    if (link.mapping.empty()) {
      return std::nullopt;
    }
    const Tally found = tally(link);
    link.prior = is_named ? std::max(link.prior, 0.6) : link.prior;
    // Any mapping fits as many calls as it has classes.
    const std::size_t surplus = found.changes - std::min(found.changes, votes.size());
    link.support = found.distinct.size() < 2 ? 0 : support_from(surplus / 2 + (is_named ? 2 : 0), false);
    if (found.rate() < 0.8 * found.compared / (found.compared + 0.5) ? !is_named : link.prior == 0 && link.support < 0.7) {
      return std::nullopt;
    }
    link.is_key = link.support > 0.9 && found.same_when_clean == found.compared_when_clean && found.rate() > 0.9;
    const double score = found.rate() * (link.support + 0.1) + 0.25 * link.prior + 0.002 * static_cast<double>(found.distinct.size());
    return Scored{std::move(link), score};
  }

  std::span<const Column> c_;
  std::span<const Column> rust_;
  std::vector<std::string> c_names_;
  std::span<const Row> rows_;
  bool is_output_;
  double confidence_;
};

}  // namespace

void learn_links(const Survey& survey, std::vector<Pair>& pairs) {
  std::map<std::pair<std::uint32_t, std::size_t>, std::uint64_t> rust_counts;
  for (const Pair& pair : pairs) {
    for (const auto& [flow, calls] : survey.rust[pair.rust].flows) {
      rust_counts[{pair.c, flow}] += calls.count;
    }
  }
  for (Pair& pair : pairs) {
    for (std::size_t flow = 0; flow < survey.flows.size(); ++flow) {
      pair.is_loose |= survey.flows[flow]->is_clean && survey.are_whole[flow] && survey.c[pair.c].count_in(flow) != rust_counts[{pair.c, flow}];
    }
    const std::vector<Row> rows = rows_of(survey, pair);
    pair.inputs = Learner(survey, pair, rows, false).learn();
    pair.outputs = Learner(survey, pair, rows, true).learn();
  }
}

}  // namespace assay::port
