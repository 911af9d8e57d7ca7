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
      {"new", "init", "create", "make", "alloc", "default"}, {"drop", "free", "destroy", "release"},
      {"push", "add", "append", "insert", "put"},            {"get", "find", "lookup"},
      {"fmt", "print", "show", "format", "write"},           {"cmp", "compare"}};
  const std::size_t shared = std::ranges::mismatch(left, right).in1 - left.begin();
  return left == right || (shared >= 3 && shared == std::min(left.size(), right.size())) || shared >= 5 ||
         std::ranges::any_of(synonyms, [&](const auto& group) { return group.contains(left) && group.contains(right); });
}

double overlap(const Words& left, const Words& right) {
  const auto kin_in = [](const Words& words, const Words& others) {
    return static_cast<double>(std::ranges::count_if(words, [&](const std::string& word) {
      return std::ranges::any_of(others, [&](const std::string& other) { return are_kin(word, other); });
    }));
  };
  return left.empty() || right.empty() ? 0 : (kin_in(left, right) + kin_in(right, left)) / static_cast<double>(left.size() + right.size());
}

double likeness_of_names(const Name& c, const Name& rust) {
  const auto joined = [](const Words& words) { return fmt::to_string(fmt::join(words, "")); };
  if (!c.own.empty() && (joined(c.own) == joined(rust.own) || joined(c.own) == joined(rust.qualified))) {
    return 1;
  }
  return 0.9 * std::max(overlap(c.own, rust.own), overlap(c.own, rust.qualified));
}

struct Candidate {
  std::uint32_t c;
  std::uint32_t rust;
  double names;
  double score;
};

class Pairer {
 public:
  explicit Pairer(const Survey& survey) : survey_(survey), partner_(survey.rust.size(), none), is_taken_(survey.c.size()) {}

  void add_given(const settings::FunctionPair& given) {
    const auto named = [&](const std::vector<Profile>& profiles, const std::string& name, std::string_view side) {
      std::vector<std::uint32_t> found;
      for (std::uint32_t index = 0; index < profiles.size(); ++index) {
        const std::string& own = profiles[index].function->name;
        if (own == name || own.ends_with("::" + name)) {
          found.push_back(index);
        }
      }
      if (found.empty()) {
        throw Error("{}:{}:{}: {} has no function `{}`", given.place.file, given.place.line, given.place.column, side, name);
      }
      return found;
    };
    const std::uint32_t c = std::ranges::max(named(survey_.c, given.c, "the C program"), {}, [&](std::uint32_t index) { return survey_.c[index].flows.size(); });
    for (const std::uint32_t rust : named(survey_.rust, given.rust, "the port")) {
      add(c, rust, 1);
    }
  }

  std::vector<Pair> finish() {
    std::vector<Candidate> candidates = find_candidates();
    // Sure pairs first, since they tell where the others are called from.
    for (const double least : {0.9, 0.72, 0.6, 0.5}) {
      std::vector<Candidate> round = candidates;
      for (Candidate& candidate : round) {
        candidate.score += 0.15 * likeness_of_callers(candidate) + (candidate.names == 1 ? 0.3 : 0);
      }
      std::ranges::stable_sort(round, std::greater(), &Candidate::score);
      for (const Candidate& candidate : round) {
        if (candidate.score >= least && !is_taken_[candidate.c] && partner_[candidate.rust] == none) {
          add_with_instances(candidate);
        }
      }
    }
    return std::move(pairs_);
  }

 private:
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
    std::ranges::transform(survey_.rust, std::back_inserter(rust_names), [](const Profile& one) { return name_of(*one.function); });
    std::vector<Candidate> candidates;
    for (std::uint32_t c = 0; c < survey_.c.size(); ++c) {
      const Name c_name = name_of(*survey_.c[c].function);
      for (std::uint32_t rust = 0; rust < survey_.rust.size(); ++rust) {
        const Profile& left = survey_.c[c];
        const Profile& right = survey_.rust[rust];
        if (left.flows.empty() && right.flows.empty()) {
          continue;
        }
        const double names = likeness_of_names(c_name, rust_names[rust]);
        const double counts = likeness_of_counts(left, right);
        if (names + counts >= 0.6) {
          candidates.push_back({c, rust, names, 0.35 * names + 0.35 * counts + 0.3 * likeness_of_values(left, right)});
        }
      }
    }
    return candidates;
  }

  /// Equal counts say the more, the larger they are. After a fault they drift, so those say less.
  double likeness_of_counts(const Profile& c, const Profile& rust) const {
    double agreed = 0;
    double all = 1;
    for (std::size_t flow = 0; !c.flows.empty() && !rust.flows.empty() && flow < survey_.flows.size(); ++flow) {
      const auto [least, most] = std::minmax<std::uint64_t>({c.count_in(flow), rust.count_in(flow)});
      const bool is_sure = survey_.flows[flow]->is_clean && survey_.are_whole[flow];
      const double weight = std::min(std::log2(1.0 + static_cast<double>(most)), 4.0) * (is_sure || least == most ? 1 : 0.3);
      all += weight;
      agreed += weight * (least == most ? 1 : 0.5 * static_cast<double>(least) / static_cast<double>(most));
    }
    return agreed / all;
  }

  static double likeness_of_values(const Profile& c, const Profile& rust) {
    constexpr std::size_t most_samples = 12;
    double shared = 0;
    double all = 1;
    for (const auto& [flow, calls] : c.flows) {
      const auto others = rust.flows.find(flow);
      for (std::size_t index = 0; others != rust.flows.end() && index < std::min({calls.samples.size(), others->second.samples.size(), most_samples}); ++index) {
        const Sample& left = calls.samples[index];
        const Sample& right = others->second.samples[index];
        const auto [fewer, more] = std::minmax<std::size_t>({left.marks.size(), right.marks.size()});
        shared += static_cast<double>(shared_marks(left, right));
        all += 0.75 * static_cast<double>(fewer) + 0.25 * static_cast<double>(more);
      }
    }
    return std::min(1.0, 1.5 * shared / all);
  }

  /// The nearest callers that are in a pair, as C functions.
  std::set<std::uint32_t> paired_callers(std::uint32_t function, bool is_rust) const {
    const std::vector<Profile>& profiles = is_rust ? survey_.rust : survey_.c;
    std::set<std::uint32_t> found;
    std::set<std::uint32_t> seen{function};
    for (std::vector<std::uint32_t> work{function}; !work.empty();) {
      const std::uint32_t callee = work.back();
      work.pop_back();
      for (const std::uint32_t caller : profiles[callee].callers) {
        if (is_rust ? partner_[caller] != none : is_taken_[caller]) {
          found.insert(is_rust ? partner_[caller] : caller);
        } else if (seen.insert(caller).second) {
          work.push_back(caller);
        }
      }
    }
    return found;
  }

  double likeness_of_callers(const Candidate& candidate) const {
    if (is_taken_[candidate.c] || partner_[candidate.rust] != none) {
      return 0;
    }
    const std::set<std::uint32_t> left = paired_callers(candidate.c, false);
    const std::set<std::uint32_t> right = paired_callers(candidate.rust, true);
    const auto shared = std::ranges::count_if(left, [&](std::uint32_t caller) { return right.contains(caller); });
    return static_cast<double>(shared) / static_cast<double>(std::max({left.size(), right.size(), std::size_t{1}}));
  }

  const Survey& survey_;
  std::vector<std::uint32_t> partner_;
  std::vector<bool> is_taken_;
  std::vector<Pair> pairs_;
};

}  // namespace

std::vector<Pair> pair_functions(const Survey& survey, std::span<const settings::FunctionPair> given) {
  Pairer pairer(survey);
  for (const settings::FunctionPair& pair : given) {
    pairer.add_given(pair);
  }
  return pairer.finish();
}

}  // namespace assay::port
