#include "port/compare/pairing.h"

#include <fmt/ranges.h>

#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace assay::port {
namespace {

using Words = std::vector<std::string>;

struct Name {
  Words own;
  /// With those of the type or module before it.
  Words qualified;
};

Name name_of(const trace::Function& function) {
  const std::vector<std::string_view> parts = split(function.name, ":");
  Name name;
  if (parts.empty() || parts.back().starts_with('{')) {
    return name;
  }
  name.own = words_of(parts.back().substr(parts.back().starts_with("rust_") ? 5 : 0));
  name.qualified = parts.size() > 2 ? words_of(parts[parts.size() - 2]) : Words();
  name.qualified.insert(name.qualified.end(), name.own.begin(), name.own.end());
  return name;
}

bool are_kin(const std::string& left, const std::string& right) {
  static const std::vector<std::set<std::string_view>> synonyms{
      {"new", "init", "create", "make", "alloc", "default"},
      {"drop", "free", "destroy", "release"},
      {"push", "add", "append", "insert", "put"},
      {"get", "find", "lookup"},
      {"fmt", "print", "show", "format", "write"},
      {"cmp", "compare"}};
  const std::size_t shared = std::ranges::mismatch(left, right).in1 - left.begin();
  return left == right || (shared >= 3 && shared == std::min(left.size(), right.size())) ||
         shared >= 5 || std::ranges::any_of(synonyms, [&](const auto& group) {
           return group.contains(left) && group.contains(right);
         });
}

double overlap(const Words& left, const Words& right) {
  const auto kin_in = [](const Words& words, const Words& others) {
    return static_cast<double>(std::ranges::count_if(words, [&](const std::string& word) {
      return std::ranges::any_of(others,
                                 [&](const std::string& other) { return are_kin(word, other); });
    }));
  };
  return left.empty() || right.empty() ? 0
                                       : (kin_in(left, right) + kin_in(right, left)) /
                                             static_cast<double>(left.size() + right.size());
}

double likeness_of_names(const Name& c, const Name& rust) {
  const auto joined = [](const Words& words) { return fmt::to_string(fmt::join(words, "")); };
  if (!c.own.empty() &&
      (joined(c.own) == joined(rust.own) || joined(c.own) == joined(rust.qualified))) {
    return 1;
  }
  return 0.9 * std::max(overlap(c.own, rust.own), overlap(c.own, rust.qualified));
}

/// Of the first calls in each flow, sorted.
std::vector<Value> first_marks(const Profile& profile) {
  std::set<Value> marks;
  for (const Calls& calls : profile.flows | std::views::values) {
    for (const Sample& sample : calls.samples | std::views::take(marks.size() < 64 ? 6 : 0)) {
      marks.insert(sample.marks.begin(), sample.marks.end());
    }
  }
  return {marks.begin(), marks.end()};
}

bool share_most(std::span<const Value> left, std::span<const Value> right) {
  const auto shared = std::ranges::count_if(
      left, [&](Value mark) { return std::ranges::binary_search(right, mark); });
  return 3 * shared > std::min(std::ssize(left), std::ssize(right));
}

struct Candidate {
  std::uint32_t c;
  std::uint32_t rust;
  double names;
  double values;
  double score;
};

class Pairer {
 public:
  explicit Pairer(const Survey& survey)
      : survey_(survey), partner_(survey.rust.size(), none), is_taken_(survey.c.size()) {}

  void add_given(const settings::FunctionPair& given) {
    const auto named = [&](const std::vector<Profile>& profiles, const std::string& name,
                           std::string_view side) {
      std::vector<std::uint32_t> found;
      for (std::uint32_t index = 0; index < profiles.size(); ++index) {
        const std::string& own = profiles[index].function->name;
        if (own == name || own.ends_with("::" + name)) {
          found.push_back(index);
        }
      }
      if (found.empty()) {
        throw Error("{}:{}:{}: {} has no function `{}`", given.place.file, given.place.line,
                    given.place.column, side, name);
      }
      return found;
    };
    const std::uint32_t c =
        std::ranges::max(named(survey_.c, given.c, "the C program"), {},
                         [&](std::uint32_t index) { return survey_.c[index].flows.size(); });
    for (const std::uint32_t rust : named(survey_.rust, given.rust, "the port")) {
      add(c, rust, 1);
    }
  }

  std::vector<Pair> finish() {
    std::vector<Candidate> candidates = find_candidates();
    // Sure pairs first, since they tell when the others are called.
    for (const double least : {0.85, 0.75, 0.65, 0.58, 0.5, least_score}) {
      std::vector<Candidate> round = candidates;
      const std::vector<Landmarks> landmarks = find_landmarks();
      std::erase_if(round, [&](const Candidate& one) {
        return is_taken_[one.c] || partner_[one.rust] != none;
      });
      for (Candidate& candidate : round) {
        const double order = likeness_of_order(candidate, landmarks);
        candidate.score +=
            candidate.names == 1 ? 0.5 + 0.1 * order : order * (order < 0 ? 0.5 : 0.25);
        // The same values, at other times: a helper that one side calls more freely.
        candidate.score =
            std::max(candidate.score, candidate.values > 0.65 && survey_.c[candidate.c].is_pure() &&
                                              survey_.rust[candidate.rust].is_pure()
                                          ? least_score + 0.01 * candidate.values
                                          : 0);
      }
      std::ranges::stable_sort(round, std::greater(), &Candidate::score);
      for (const Candidate& candidate : round) {
        if (candidate.score >= least && !is_taken_[candidate.c] &&
            partner_[candidate.rust] == none) {
          add_with_instances(candidate);
        }
      }
    }
    return std::move(pairs_);
  }

 private:
  static constexpr double least_score = 0.42;
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  void add(std::uint32_t c, std::uint32_t rust, double confidence) {
    if (partner_[rust] == none) {
      partner_[rust] = c;
      is_taken_[c] = true;
      pairs_.push_back({c, rust, confidence});
    }
  }

  /// A generic function is one for each of its types.
  void add_with_instances(const Candidate& candidate) {
    const trace::Function& function = *survey_.rust[candidate.rust].function;
    for (std::uint32_t other = 0; other < survey_.rust.size(); ++other) {
      const trace::Function& twin = *survey_.rust[other].function;
      if (twin.line == function.line && twin.name == function.name && twin.file == function.file) {
        add(candidate.c, other, candidate.names == 1 ? 1 : std::min(candidate.score, 0.9));
      }
    }
  }

  std::vector<Candidate> find_candidates() const {
    std::vector<Name> rust_names;
    std::ranges::transform(survey_.rust, std::back_inserter(rust_names),
                           [](const Profile& one) { return name_of(*one.function); });
    std::vector<std::vector<Value>> rust_marks;
    std::ranges::transform(survey_.rust, std::back_inserter(rust_marks), first_marks);
    std::vector<Candidate> candidates;
    for (std::uint32_t c = 0; c < survey_.c.size(); ++c) {
      const Name c_name = name_of(*survey_.c[c].function);
      const std::vector<Value> c_marks = first_marks(survey_.c[c]);
      for (std::uint32_t rust = 0; rust < survey_.rust.size(); ++rust) {
        const Profile& left = survey_.c[c];
        const Profile& right = survey_.rust[rust];
        if (left.flows.empty() && right.flows.empty()) {
          continue;
        }
        const double names = likeness_of_names(c_name, rust_names[rust]);
        const double counts = likeness_of_counts(left, right);
        if (names + counts >= 0.3 ||
            (left.is_pure() && right.is_pure() && share_most(c_marks, rust_marks[rust]))) {
          const double values = likeness_of_values(left, right);
          candidates.push_back(
              {c, rust, names, values, 0.33 * names + 0.32 * counts + 0.35 * values});
        }
      }
    }
    return candidates;
  }

  /// Equal counts say the more, the larger they are. After a fault they drift, so those say less.
  double likeness_of_counts(const Profile& c, const Profile& rust) const {
    double agreed = 0;
    double all = 1;
    for (std::size_t flow = 0;
         !c.flows.empty() && !rust.flows.empty() && flow < survey_.flows.size(); ++flow) {
      const auto [least, most] =
          std::minmax<std::uint64_t>({c.count_in(flow), rust.count_in(flow)});
      const bool is_sure = survey_.flows[flow]->is_clean && survey_.are_whole[flow];
      const double weight = std::min(std::log2(1.0 + static_cast<double>(most)), 4.0) *
                            (is_sure || least == most ? 1 : 0.3);
      all += weight;
      agreed += weight *
                (least == most ? 1 : 0.5 * static_cast<double>(least) / static_cast<double>(most));
    }
    return agreed / all;
  }

  static double likeness_of_values(const Profile& c, const Profile& rust) {
    constexpr std::size_t most_samples = 12;
    double shared = 0;
    double all = 1;
    for_first_calls(
        c, rust, most_samples, [&](std::size_t flow, const Sample& left, const Sample& right) {
          const auto [fewer, more] =
              std::minmax<std::size_t>({left.marks.size(), right.marks.size()});
          std::size_t most = 4 * shared_marks(left, right);
          // One side may call it more often, and so be out of step.
          const bool is_c_more = c.count_in(flow) > rust.count_in(flow);
          for (const Sample& other :
               (is_c_more ? c : rust).flows.at(flow).samples |
                   std::views::take(c.count_in(flow) == rust.count_in(flow) ? 0
                                                                            : 2 * most_samples)) {
            most = std::max(most, 3 * shared_marks(is_c_more ? right : left, other));
          }
          shared += static_cast<double>(most) / 4;
          all += 0.75 * static_cast<double>(fewer) + 0.25 * static_cast<double>(more);
        });
    return std::min(1.0, 1.5 * shared / all);
  }

  /// The times in one flow at which paired calls start and end, on each side.
  struct Landmarks {
    std::vector<std::uint64_t> c;
    std::vector<std::uint64_t> rust;
  };

  /// Gives the first calls of two functions, side by side, in each flow that has both.
  template <typename Visit>
  static void for_first_calls(const Profile& c, const Profile& rust, std::size_t most,
                              const Visit& visit) {
    for (const auto& [flow, calls] : c.flows) {
      const auto others = rust.flows.find(flow);
      for (std::size_t index = 0;
           others != rust.flows.end() &&
           index < std::min({calls.samples.size(), others->second.samples.size(), most});
           ++index) {
        visit(flow, calls.samples[index], others->second.samples[index]);
      }
    }
  }

  std::vector<Landmarks> find_landmarks() const {
    std::vector<Landmarks> all(survey_.flows.size());
    for (const Pair& pair : pairs_) {
      const Profile& c = survey_.c[pair.c];
      const Profile& rust = survey_.rust[pair.rust];
      for_first_calls(c, rust, 8, [&](std::size_t flow, const Sample& left, const Sample& right) {
        if (left.ordinal == 0 || c.count_in(flow) == rust.count_in(flow)) {
          all[flow].c.insert(all[flow].c.end(), {left.entered, left.ended});
          all[flow].rust.insert(all[flow].rust.end(), {right.entered, right.ended});
        }
      });
    }
    for (Landmarks& own : all) {
      std::ranges::sort(own.c);
      std::ranges::sort(own.rust);
    }
    return all;
  }

  /// From -1 to 1, as the two start and end between the same landmarks.
  double likeness_of_order(const Candidate& candidate, std::span<const Landmarks> landmarks) const {
    double sum = 0;
    double all = 0.5;
    for_first_calls(
        survey_.c[candidate.c], survey_.rust[candidate.rust], 4,
        [&](std::size_t flow, const Sample& left, const Sample& right) {
          const Landmarks& own = landmarks[flow];
          const auto gap = [&](std::uint64_t c, std::uint64_t rust) {
            return std::abs((std::ranges::lower_bound(own.c, c) - own.c.begin()) -
                            (std::ranges::lower_bound(own.rust, rust) - own.rust.begin()));
          };
          const double weight =
              (survey_.flows[flow]->is_clean ? 1 : 0.3) / static_cast<double>(1 + left.ordinal);
          const double sureness = std::min(1.0, static_cast<double>(own.c.size()) / 10);
          // After a fault, a call may end anywhere.
          const bool ends_alike = gap(left.ended, right.ended) == 0;
          sum += weight * sureness *
                 (gap(left.entered, right.entered) != 0 ? -1
                  : ends_alike                          ? 1
                  : survey_.flows[flow]->is_clean       ? -0.7
                                                        : -0.1);
          all += weight;
        });
    return sum / all;
  }

  const Survey& survey_;
  std::vector<std::uint32_t> partner_;
  std::vector<bool> is_taken_;
  std::vector<Pair> pairs_;
};

}  // namespace

std::vector<Pair> pair_functions(const Survey& survey,
                                 std::span<const settings::FunctionPair> given) {
  Pairer pairer(survey);
  for (const settings::FunctionPair& pair : given) {
    pairer.add_given(pair);
  }
  return pairer.finish();
}

}  // namespace assay::port
