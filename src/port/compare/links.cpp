#include "port/compare/links.h"

#include <fmt/ranges.h>

#include <cmath>

#include "port/compare/priors.h"

namespace assay::port {
namespace {

using trace::Leaf;
using Kind = Column::Kind;

/// Whether they lie in different variants of one enum, so that only one is there at a time.
bool are_alternatives(const Leaf& left, const Leaf& right) {
  const std::size_t shared = std::ranges::mismatch(left.path, right.path).in1 - left.path.begin();
  const std::size_t start = left.path.rfind('.', shared - 1) + 1;
  return shared > 0 && start > 0 && start < std::min(left.path.size(), right.path.size()) &&
         std::isupper(left.path[start]) != 0 && std::isupper(right.path[start]) != 0;
}

/// It differs from run to run.
bool names_temporary_file(const Column& column, std::span<const Value> values) {
  const Value head = values.empty() || !column.leaf->is_sequence()
                         ? 0
                         : values[column.leaf->index + trace::format::Head];
  return std::string_view(reinterpret_cast<const char*>(&head), sizeof head).starts_with("/tmp/");
}

/// The variant that stands for failure, if this is an `Option` or a `Result`.
std::optional<Value> failure_of(const Leaf& leaf) {
  const auto found = std::ranges::find_if(
      leaf.names, [](const auto& name) { return name.second == "None" || name.second == "Err"; });
  return found != leaf.names.end() && leaf.names.size() == 2 ? std::optional(found->first)
                                                             : std::nullopt;
}

/// `Ok`, if this is the `Result` that a function returns.
std::optional<Value> success_of(const Leaf& leaf) {
  const auto found =
      std::ranges::find_if(leaf.names, [](const auto& name) { return name.second == "Ok"; });
  return found != leaf.names.end() && failure_of(leaf) && leaf.path == "result"
             ? std::optional(found->first)
             : std::nullopt;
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
        priors_(survey, pair, rows, is_output),
        rows_(rows),
        is_output_(is_output),
        pair_(pair) {}

  std::vector<Link> learn() const {
    std::vector<Scored> found;
    for (std::size_t index = 0; index < rust_.size(); ++index) {
      if (auto best = best_link_for(index)) {
        found.push_back(std::move(*best));
      }
    }
    std::vector<Link> links;
    for (const Scored& own : found) {
      // A value that agrees only now and then, where another does always, was near it by chance.
      const auto is_better = [&](const Scored& other) {
        const bool is_within =
            own.link.rust.leaf->path.starts_with(other.link.rust.leaf->path + '.');
        const bool is_surer =
            (other.link.prior >= own.link.prior || own.link.support == 0) &&
            other.link.support >= own.link.support &&
            (other.rate > own.rate + 0.03 ||
             (!own.link.mapping.empty() && is_within && other.link.support > 0.9));
        return own.link.mapping.empty() == other.link.mapping.empty() &&
               other.link.c.leaf == own.link.c.leaf && other.link.c.index == own.link.c.index &&
               is_surer && !are_alternatives(*own.link.rust.leaf, *other.link.rust.leaf);
      };
      if (std::ranges::none_of(found, is_better)) {
        links.push_back(own.link);
      }
    }
    return links;
  }

 private:
  struct Scored {
    Link link;
    double score;
    double rate;
  };

  std::optional<Scored> best_link_for(std::size_t place) const {
    const Column& rust = rust_[place];
    std::optional<Scored> best;
    const auto consider = [&](std::optional<Scored> scored) {
      if (scored && (!best || scored->score > best->score)) {
        best = std::move(scored);
      }
    };
    for (const Column& c : c_) {
      const std::optional<double> prior = priors_.of(&c - c_.data(), place);
      // C's bytes need not end where a NUL happens to lie.
      if (prior && c.kind == rust.kind && rust.kind != Kind::Class &&
          (c.leaf->kind != Leaf::Kind::Text || rust.leaf->is_sequence())) {
        consider(try_equality({.c = c, .rust = rust, .prior = *prior}));
      }
      if (prior && (rust.kind == Kind::Class || rust.leaf->kind == Leaf::Kind::Bool) &&
          !c.leaf->is_sequence() && c.kind != Kind::Real) {
        consider(try_mapping({.c = c, .rust = rust, .prior = *prior}));
      }
    }
    if (rust.leaf->path == "result" && failure_of(*rust.leaf)) {
      consider(try_mapping({.rust = rust, .prior = pair_.confidence * 0.5}));
    }
    return best;
  }

  std::pair<Value, Value> values_of(const Link& link, const Row& row) const {
    return is_output_ ? std::pair(output_of(link, row.c->outputs, row.c->has_returned),
                                  link.rust.in(row.rust->outputs))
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
    bool has_zeros = false;
    /// How often the agreed value changed.
    std::size_t changes = 0;

    double rate() const {
      return (same + 4 * same_when_clean) / (compared + 4 * compared_when_clean + 0.5);
    }
  };

  Tally tally(const Link& link) const {
    Tally tally;
    Value last = absent;
    for (const Row& row : rows_) {
      const auto [c, rust] = values_of(link, row);
      const Agreement agreement = compare(link, c, rust);
      // Zeros are everywhere, and agree by chance.
      if (c == 0 && rust == 0 && link.mapping.empty()) {
        tally.has_zeros = true;
        continue;
      }
      tally.compared += agreement != Agreement::Unknown ? 1 : 0;
      tally.compared_when_clean += agreement != Agreement::Unknown && row.is_clean ? 1 : 0;
      if (agreement == Agreement::Same) {
        ++tally.same;
        tally.same_when_clean += row.is_clean ? 1 : 0;
        tally.changes += std::exchange(last, rust) != rust ? 1 : 0;
        if (tally.distinct.size() < 8 &&
            std::ranges::find(tally.distinct, rust) == tally.distinct.end()) {
          tally.distinct.push_back(rust);
          tally.is_telling |= is_telling(link.rust, rust);
        }
      }
    }
    return tally;
  }

  std::optional<Scored> try_equality(Link link) const {
    const Tally found = tally(link);
    const auto is_temporary = [&](const Row& row) {
      return names_temporary_file(link.c, is_output_ ? row.c->outputs : row.c->inputs);
    };
    if (link.c.kind != Kind::Integer && std::ranges::any_of(rows_, is_temporary)) {
      return std::nullopt;
    }
    const bool is_one_of_many = link.prior == 0 && c_.size() > many_columns;
    link.support =
        support_from(found.distinct.size() + (found.has_zeros && !is_one_of_many ? 1 : 0),
                     found.is_telling && !is_one_of_many);
    const bool is_steady = found.same >= 0.5 * found.compared &&
                           found.same_when_clean == found.compared_when_clean &&
                           found.distinct.size() >= 2;
    if (has_no_known_end(*link.rust.leaf) && (!is_steady || link.rust.kind == Kind::Integer)) {
      return std::nullopt;
    }
    // What follows a fault rarely agrees, so without clean calls a few telling values must do.
    const bool is_borne_out =
        link.support > 0.5 &&
        (found.rate() >= 0.5 || (found.compared_when_clean == 0 && found.is_telling &&
                                 found.distinct.size() >= 2 && found.rate() >= 0.25));
    const bool is_refuted = found.compared_when_clean > 0 &&
                            found.same_when_clean < found.compared_when_clean / 2 &&
                            link.prior < 0.6;
    if (!is_borne_out && (link.prior == 0 || is_refuted)) {
      return std::nullopt;
    }
    link.support *= is_borne_out || link.prior >= 0.6 ? 1 : found.rate();
    link.is_key =
        link.support > 0.5 &&
        (found.compared_when_clean > 0 ? found.same_when_clean >= 0.9 * found.compared_when_clean
                                       : found.rate() > 0.7);
    const double score = found.rate() * link.support + 0.25 * link.prior +
                         0.002 * static_cast<double>(found.distinct.size());
    return Scored{std::move(link), score, found.rate()};
  }

  /// `TOK_PLUS` is `Plus`.
  static void map_by_names(Link& link) {
    for (const auto& [value, name] : link.c.leaf->names) {
      const std::vector<std::string> words = words_of(name);
      for (std::size_t skipped = 0; skipped < words.size() && !link.mapping.contains(value);
           ++skipped) {
        const std::string ending =
            fmt::to_string(fmt::join(words.begin() + skipped, words.end(), ""));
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
    if (failure && link.prior > 0 && link.rust.leaf->path == "result" &&
        link.rust.leaf->names.at(*failure) == "Err") {
      link.mapping[never_returned] = *failure;
    }
    if (failure && link.prior > 0 && link.c.leaf != nullptr &&
        link.c.leaf->kind == Leaf::Kind::Signed) {
      link.mapping[~Value{0}] = *failure;
    }
    if (failure && link.prior > 0 && link.c.leaf != nullptr && link.c.is_result() &&
        link.rust.leaf->names.at(*failure) == "None") {
      link.mapping[1] = std::ranges::find_if(link.rust.leaf->names, [&](const auto& name) {
                          return name.first != *failure;
                        })->first;
    }
    if (link.c.leaf != nullptr) {
      map_by_names(link);
    }
  }

  /// Each class goes to the Rust value that it is mostly met with. Gives the number of classes,
  /// unless there are too many for a mapping.
  std::optional<std::size_t> map_by_votes(Link& link) const {
    // A clean call outvotes any others, and an early one those that may follow a fault.
    constexpr double clean_vote = 1e4;
    const Leaf& leaf = *link.rust.leaf;
    const std::optional<Value> success = success_of(leaf);
    std::map<Value, std::map<Value, double>> votes;
    std::set<Value> unvoted;
    for (const Row& row : rows_) {
      const auto [c, rust] = values_of(link, row);
      if (c == absent || rust == absent || (c == never_returned && leaf.path != "result")) {
        continue;
      }
      if (!success || !row.flow->departure.is_in_ending) {
        votes[class_of(link, c)][rust] +=
            row.is_clean ? clean_vote : std::pow(1.0 + static_cast<double>(row.c->ordinal), -1.5);
      } else if (row.flow->c.run->head.status != 0) {
        // Where the original fails, a class that is met nowhere else is likely its failure.
        unvoted.insert(class_of(link, c));
      } else if (c != never_returned) {
        // Where only the port fails, its errors are not to be learned from.
        votes[class_of(link, c)][*success] += 1;
      }
      if (votes.size() > leaf.names.size() + 8) {
        return std::nullopt;
      }
    }
    for (const auto& [own, others] : votes) {
      const auto [rust, weight] =
          *std::ranges::max_element(others, {}, [](const auto& vote) { return vote.second; });
      if (weight >= clean_vote || !link.mapping.contains(own)) {
        link.mapping[own] = rust;
      }
    }
    for (const Value own : votes.empty() ? std::set<Value>() : unvoted) {
      link.mapping.emplace(own, failure_of(leaf).value_or(0));
    }
    return votes.size();
  }

  std::optional<Scored> try_mapping(Link link) const {
    link.maps_signs = link.c.leaf != nullptr && link.c.kind == Kind::Integer &&
                      (failure_of(*link.rust.leaf) || link.rust.kind != Kind::Class);
    map_by_convention(link);
    const bool is_named = link.c.leaf != nullptr && !link.c.leaf->names.empty() &&
                          link.mapping.size() >= 2 && link.c.leaf->depth <= 1 &&
                          link.rust.leaf->depth <= (link.rust.is_result() ? 0 : 1);
    const std::optional<std::size_t> classes = map_by_votes(link);
    if (!classes || link.mapping.empty()) {
      return std::nullopt;
    }
    const Tally found = tally(link);
    // One outcome is no evidence of a mapping, except that a call does not fail.
    link.prior = is_named ? std::max(link.prior, 0.6)
                 : found.distinct.size() < 2 && link.rust.leaf->path != "result" ? link.prior / 3
                                                                                 : link.prior;
    // Any mapping fits as many calls as it has classes.
    const std::size_t surplus = found.changes - std::min(found.changes, *classes);
    link.support =
        found.distinct.size() < 2 ? 0 : support_from(surplus / 2 + (is_named ? 2 : 0), false);
    const bool fits =
        found.same_when_clean >= 0.97 * found.compared_when_clean &&
        (found.same >= 0.7 * found.compared || success_of(*link.rust.leaf) ||
         (link.rust.leaf->path == "result" && link.prior >= 0.6 && failure_of(*link.rust.leaf)));
    if (!fits ? !is_named : link.prior == 0 && link.support < 0.9) {
      return std::nullopt;
    }
    link.is_key = link.support > 0.9 && found.same_when_clean == found.compared_when_clean &&
                  found.rate() > 0.9;
    const double fit = link.c.leaf == nullptr ? link.support : link.support + 0.1;
    const double score =
        found.rate() * fit + 0.25 * link.prior + 0.002 * static_cast<double>(found.distinct.size());
    return Scored{std::move(link), score, found.rate()};
  }

  std::span<const Column> c_;
  std::span<const Column> rust_;
  Priors priors_;
  std::span<const Row> rows_;
  bool is_output_;
  const Pair& pair_;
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
    // For the clean flows, and for all.
    std::array<double, 2> c_calls{};
    std::array<double, 2> rust_calls{};
    for (std::size_t flow = 0; flow < survey.flows.size(); ++flow) {
      for (std::size_t kind = survey.flows[flow]->is_clean ? 0 : 1;
           survey.are_whole[flow] && kind < 2; ++kind) {
        c_calls.at(kind) += static_cast<double>(survey.c[pair.c].count_in(flow));
        rust_calls.at(kind) += static_cast<double>(rust_counts[{pair.c, flow}]);
      }
    }
    // A small gap may be the fault itself, at work in a test that passes.
    const std::size_t kind = pair.confidence < 0.5 ? 1 : 0;
    pair.is_loose = std::min(c_calls.at(kind), rust_calls.at(kind)) + 1 <
                    0.7 * std::max(c_calls.at(kind), rust_calls.at(kind));
    std::vector<Row> rows = rows_of(survey, pair);
    pair.inputs = Learner(survey, pair, rows, false).learn();
    const auto sure_inputs = std::ranges::count_if(
        pair.inputs, [](const Link& link) { return link.is_key && link.support > 0.9; });
    if (sure_inputs >= 2 && pair.confidence < 0.8 &&
        (survey.c[pair.c].is_pure() || (pair.confidence > 0.52 && !pair.is_loose))) {
      pair.confidence = 0.8;
      pair.inputs = Learner(survey, pair, rows, false).learn();
    }
    // Outputs that follow from other inputs teach nothing.
    std::erase_if(
        rows, [&](const Row& row) { return !keys_agree(pair, row.c->inputs, row.rust->inputs); });
    pair.outputs = Learner(survey, pair, rows, true).learn();
    if (pair.confidence < 0.55) {
      std::erase_if(pair.outputs,
                    [](const Link& link) { return !link.mapping.empty() && link.support < 0.9; });
    }
  }
  std::erase_if(pairs, [&](const Pair& pair) {
    const auto is_likely = [](const Link& link) {
      return link.is_key || (link.prior > 0.4 && link.mapping.empty());
    };
    return (pair.is_loose || pair.confidence < 0.5) && pair.confidence < 0.7 &&
           !(survey.c[pair.c].is_pure() && std::ranges::any_of(pair.inputs, &Link::is_key) &&
             std::ranges::any_of(pair.outputs, is_likely));
  });
}

}  // namespace assay::port
