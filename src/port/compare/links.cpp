#include "port/compare/links.h"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <cmath>

#include "base/text.h"

namespace assay::port {
namespace {

using trace::Leaf;
using Kind = Column::Kind;

constexpr std::size_t most_rows = 700;
constexpr std::size_t most_aligned = 64;
constexpr std::size_t many_columns = 30;

/// A C call and the Rust call that seems to answer it.
struct Row {
  const Sample* c;
  const Sample* rust;
  const Flow* flow;
  bool is_clean;
};

/// In order, so that they share as many values as can be.
void align_by_values(std::span<const Sample> c, std::span<const Sample> rust, const Flow& flow,
                     std::vector<Row>& rows) {
  c = c.first(std::min(c.size(), most_aligned));
  rust = rust.first(std::min(rust.size(), most_aligned));
  const auto gain = [&](std::size_t left, std::size_t right) {
    const std::size_t shared = shared_marks(c[left], rust[right]);
    return 4 * shared * shared + (left == right ? 2 : 0);
  };
  std::vector best(c.size() + 1, std::vector<std::size_t>(rust.size() + 1));
  for (std::size_t left = c.size(); left-- > 0;) {
    for (std::size_t right = rust.size(); right-- > 0;) {
      best[left][right] = std::max({best[left + 1][right], best[left][right + 1],
                                    best[left + 1][right + 1] + gain(left, right)});
    }
  }
  for (std::size_t left = 0, right = 0; left < c.size() && right < rust.size();) {
    if (gain(left, right) > 0 &&
        best[left][right] == best[left + 1][right + 1] + gain(left, right)) {
      rows.push_back({&c[left++], &rust[right++], &flow, flow.is_clean});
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
    const Flow& own = *survey.flows[flow];
    const std::vector<Sample>& rust = others->second.samples;
    const std::size_t first = rows.size();
    align_by_values(calls.samples, rust, own, rows);
    const bool is_in_step = std::all_of(rows.begin() + first, rows.end(), [](const Row& row) {
      return row.c->ordinal == row.rust->ordinal;
    });
    const bool may_stay_so = calls.count == others->second.count || (!pair.is_loose && is_in_step);
    for (std::size_t index = most_aligned;
         may_stay_so && index < std::min(calls.samples.size(), rust.size()); ++index) {
      if (calls.samples[index].ordinal == rust[index].ordinal) {
        rows.push_back({&calls.samples[index], &rust[index], &own, own.is_clean});
      }
    }
  }
  if (rows.size() > most_rows) {
    // The early calls of every flow, since later ones may follow a fault.
    std::ranges::stable_sort(rows, {}, [](const Row& row) {
      return row.is_clean ? row.c->ordinal % 61 : row.c->ordinal;
    });
    rows.resize(most_rows);
  }
  return rows;
}

/// The last part of a path, and the last two, without their punctuation.
struct Name {
  std::string last;
  std::string longer;
};

Name name_of(const Leaf& leaf) {
  const std::string_view path = leaf.path;
  const std::string_view bare =
      path.ends_with(']') && !path.ends_with("[last]") ? path.substr(0, path.rfind('[')) : path;
  const auto joined = [&](std::size_t end) {
    return fmt::to_string(fmt::join(words_of(bare.substr(bare.rfind('.', end) + 1)), ""));
  };
  const std::size_t dot = bare.rfind('.');
  const std::string longer = joined(dot == std::string_view::npos ? dot : dot - 1);
  // Everything has a length.
  return {bare.ends_with(".len") ? longer : joined(bare.size()), longer};
}

/// `p.pos` and `self.pos`; `s.save_n` and `s.save.n`; `p[..n]` and `p`.
bool are_namesakes(const Name& c, const Name& rust) {
  return rust.last != "result" && (c.last == rust.last || c.last == rust.longer);
}

bool is_payload(const Leaf& leaf) {
  static const RE2 payload(R"(result(\.Ok)?(\.Some)?(\.\d)?)");
  return RE2::FullMatch(leaf.path, payload);
}

/// Whether they lie in different variants of one enum, so that only one is there at a time.
bool are_alternatives(const Leaf& left, const Leaf& right) {
  const std::size_t shared = std::ranges::mismatch(left.path, right.path).in1 - left.path.begin();
  const std::size_t start = left.path.rfind('.', shared - 1) + 1;
  return shared > 0 && start > 0 && start < std::min(left.path.size(), right.path.size()) &&
         std::isupper(left.path[start]) != 0 && std::isupper(right.path[start]) != 0;
}

/// Its length is a guess, so what is read may run past it. That of a slice argument is a safer one.
bool has_no_known_end(const Leaf& rust) {
  return rust.kind == Leaf::Kind::Text ||
         (rust.is_guessed &&
          (rust.is_behind_raw_pointer || contains(rust.path.substr(0, rust.path.find('[')), ".")));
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

double support_from(std::size_t distinct, bool is_telling) {
  constexpr std::array by_count{0.0, 0.2, 0.55, 0.8, 0.88, 0.93, 0.97};
  return by_count.at(std::min(distinct + (is_telling ? 2 : 0), by_count.size() - 1));
}

class Learner {
 public:
  Learner(const Survey& survey, const Pair& pair, std::span<const Row> rows, bool is_output)
      : c_(is_output ? survey.c[pair.c].outputs : survey.c[pair.c].inputs),
        rust_(is_output ? survey.rust[pair.rust].outputs : survey.rust[pair.rust].inputs),
        c_inputs_(survey.c[pair.c].inputs),
        rows_(rows),
        is_output_(is_output),
        pair_(pair) {
    for (const Column& column : c_) {
      c_names_.push_back(name_of(*column.leaf));
    }
    has_namesake_.resize(c_.size());
    for (const Column& column : rust_) {
      const Name name = name_of(*column.leaf);
      for (std::size_t index = 0; index < c_.size(); ++index) {
        has_namesake_[index] = has_namesake_[index] || are_namesakes(c_names_[index], name);
      }
    }
  }

  std::vector<Link> learn() const {
    std::vector<Scored> found;
    for (const Column& rust : rust_) {
      const Name name = name_of(*rust.leaf);
      const bool has_namesake = std::ranges::any_of(
          c_names_, [&](const Name& other) { return are_namesakes(other, name); });
      std::optional<Scored> best;
      const auto consider = [&](std::optional<Scored> scored) {
        if (scored && (!best || scored->score > best->score)) {
          best = std::move(scored);
        }
      };
      for (std::size_t index = 0; index < c_.size(); ++index) {
        const bool share_a_name = are_namesakes(c_names_[index], name);
        // Among many fields, one that has a namesake is not some other by chance.
        if (c_.size() > many_columns && !share_a_name && (has_namesake || has_namesake_[index])) {
          continue;
        }
        const double prior =
            (0.3 + 0.7 * pair_.confidence) * prior_of(c_[index], rust, share_a_name);
        // C's bytes need not end where a NUL happens to lie.
        if (c_[index].kind == rust.kind && rust.kind != Kind::Class &&
            (c_[index].leaf->kind != Leaf::Kind::Text || rust.leaf->is_sequence())) {
          consider(try_equality({.c = c_[index], .rust = rust, .prior = prior}));
        }
        if ((rust.kind == Kind::Class || rust.leaf->kind == Leaf::Kind::Bool) &&
            !c_[index].leaf->is_sequence() && c_[index].kind != Kind::Real) {
          consider(try_mapping({.c = c_[index], .rust = rust, .prior = prior}));
        }
      }
      if (rust.leaf->path == "result" && failure_of(*rust.leaf)) {
        consider(try_mapping({.rust = rust, .prior = pair_.confidence * 0.5}));
      }
      if (best) {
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

  double prior_of(const Column& c, const Column& rust, bool share_a_name) const {
    // What corresponds on the way in corresponds on the way out.
    for (const Link& input : is_output_ ? std::span(pair_.inputs) : std::span<const Link>()) {
      if (input.c.leaf->slot == c.leaf->slot && input.rust.leaf->slot == rust.leaf->slot &&
          input.c.kind == c.kind && input.rust.kind == rust.kind) {
        return input.is_key ? 0.75 : std::max(input.prior, input.support / 2);
      }
    }
    if (has_no_known_end(*rust.leaf)) {
      return 0;
    }
    static const RE2 length(R"(.*\.(count|len|length|size|n|used))");
    const bool is_length = rust.kind == Kind::Integer &&
                           (rust.leaf->is_sequence() || rust.leaf->path.ends_with(".len"));
    if (is_output_ && is_length && rust.is_result() && rust.leaf->depth <= 1 &&
        c.leaf->depth == 1 && RE2::FullMatch(c.leaf->path, length) && is_ever_written(c)) {
      return 0.35;
    }
    if (c.leaf->is_sequence() != rust.leaf->is_sequence() ||
        (c.leaf->is_sequence() && (c.leaf->size == 1) != (rust.leaf->size == 1))) {
      return 0;
    }
    if (c.leaf->is_sequence() && c.leaf->depth == 2 && rust.leaf->depth <= 2 &&
        c.leaf->path.starts_with(rust.leaf->path + '.')) {
      return 0.5;
    }
    if (c.leaf->path == "result" && c.is_result()) {
      return rust.leaf->path == "result" ? 0.75
             : !is_payload(*rust.leaf)   ? 0
             : is_ever_telling(c)        ? 0.7
                                         : 0.4;
    }
    if (share_a_name) {
      const bool is_plain =
          c.leaf->depth == 0 && rust.leaf->depth == 0 && c.leaf->root == Leaf::Root::Argument;
      return is_plain ? 0.75 : c_.size() > many_columns ? 0.3 : 0.5;
    }
    const auto reals = [](std::span<const Column> columns) {
      return std::ranges::count(columns, Kind::Real, &Column::kind);
    };
    if (c.kind == Kind::Real && rust.kind == Kind::Real && reals(c_) == 1 && reals(rust_) == 1) {
      return 0.5;
    }
    const bool is_out_parameter = is_output_ && c.leaf->root == Leaf::Root::Argument &&
                                  (c.leaf->is_sequence() || c.leaf->path.ends_with("[0]")) &&
                                  is_ever_written(c);
    return is_out_parameter && (rust.leaf->path == "result" || is_payload(*rust.leaf))
               ? (is_ever_telling(c) ? 0.6 : 0.4)
               : 0;
  }

  bool is_ever_written(const Column& output) const {
    const auto input = std::ranges::find_if(c_inputs_, [&](const Column& other) {
      return other.leaf->slot == output.leaf->slot && other.kind == output.kind;
    });
    return input == c_inputs_.end() || std::ranges::any_of(rows_, [&](const Row& row) {
             return row.c->has_returned && input->in(row.c->inputs) != output.in(row.c->outputs);
           });
  }

  /// Then it is more than a status.
  bool is_ever_telling(const Column& output) const {
    return std::ranges::any_of(
        rows_, [&](const Row& row) { return is_telling(output, output.in(row.c->outputs)); });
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

  std::optional<Scored> try_mapping(Link link) const {
    link.maps_signs = link.c.leaf != nullptr && link.c.kind == Kind::Integer &&
                      (failure_of(*link.rust.leaf) || link.rust.kind != Kind::Class);
    map_by_convention(link);
    const bool is_named = link.c.leaf != nullptr && !link.c.leaf->names.empty() &&
                          link.mapping.size() >= 2 && link.c.leaf->depth <= 1 &&
                          link.rust.leaf->depth <= (link.rust.is_result() ? 0 : 1);
    // For each class, the votes for each Rust value. A clean call outvotes any others.
    std::map<Value, std::map<Value, double>> votes;
    std::set<Value> unvoted;
    constexpr double clean_vote = 1e4;
    const auto& names = link.rust.leaf->names;
    const auto ok =
        std::ranges::find_if(names, [](const auto& name) { return name.second == "Ok"; });
    const bool is_outcome =
        ok != names.end() && failure_of(*link.rust.leaf) && link.rust.leaf->path == "result";
    const Value success = is_outcome ? ok->first : 0;
    for (const Row& row : rows_) {
      const auto [c, rust] = values_of(link, row);
      if (c == absent || rust == absent ||
          (c == never_returned && link.rust.leaf->path != "result")) {
        continue;
      }
      if (!is_outcome || !row.flow->departure.is_in_ending) {
        votes[class_of(link, c)][rust] +=
            row.is_clean ? clean_vote
                         : 1 / std::pow(1.0 + static_cast<double>(row.c->ordinal), 1.5);
      } else if (row.flow->c.run->head.status == 0 && c != never_returned) {
        // Where only the port fails, its errors are not to be learned from.
        votes[class_of(link, c)][success] += 1;
      } else if (row.flow->c.run->head.status != 0) {
        // Where the original fails, a class that is met nowhere else is likely its failure.
        unvoted.insert(class_of(link, c));
      }
      if (votes.size() > link.rust.leaf->names.size() + 8) {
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
      link.mapping.emplace(own, *failure_of(*link.rust.leaf));
    }
    if (link.mapping.empty()) {
      return std::nullopt;
    }
    const Tally found = tally(link);
    // One outcome is no evidence of a mapping, except that a call does not fail.
    link.prior = is_named ? std::max(link.prior, 0.6)
                 : found.distinct.size() < 2 && link.rust.leaf->path != "result" ? link.prior / 3
                                                                                 : link.prior;
    // Any mapping fits as many calls as it has classes.
    const std::size_t surplus = found.changes - std::min(found.changes, votes.size());
    link.support =
        found.distinct.size() < 2 ? 0 : support_from(surplus / 2 + (is_named ? 2 : 0), false);
    const bool fits =
        found.same_when_clean >= 0.97 * found.compared_when_clean &&
        (found.same >= 0.7 * found.compared || is_outcome ||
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
  std::span<const Column> c_inputs_;
  std::vector<Name> c_names_;
  std::vector<bool> has_namesake_;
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
