#include "port/compare/blame.h"

#include <cmath>

namespace assay::port {
namespace {

using trace::Event;
using Kind = Symptom::Kind;

/// Calls that ended longer ago than this are not looked at for a wrong value.
constexpr std::uint64_t memory = 300'000;

struct Open {
  std::uint32_t function = 0;
  std::uint64_t entered = 0;
  std::vector<Value> inputs;
};

/// A call that made the wrong value.
struct Maker {
  std::uint32_t function;
  std::uint64_t ended;
  double weight;
};

struct Inquiry {
  const Difference* difference;
  /// The column of the wrong value, if it is one that a call could hand on.
  const Column* column = nullptr;
  /// The latest call that made it, and then those that handed it on.
  std::vector<Maker> makers;
};

class Examination {
 public:
  Examination(const Survey& survey, std::span<const Pair> pairs,
              std::span<const Blamer::Function> functions, const Flow& flow)
      : survey_(survey),
        pairs_(pairs),
        functions_(functions),
        flow_(flow),
        last_ended_(functions.size()) {}

  std::vector<Scene> run(std::span<const Difference> differences) {
    for (const Difference& difference : differences) {
      const auto [kind, pair, link] = difference.symptom;
      inquiries_.push_back({&difference});
      if (kind == Kind::Input || kind == Kind::Output) {
        inquiries_.back().column =
            &(kind == Kind::Input ? pairs_[pair].inputs : pairs_[pair].outputs)[link].rust;
      }
    }
    std::vector<Scene> scenes;
    trace::EventReader events = flow_.rust.events();
    for (const Event* event = nullptr;
         scenes.size() < inquiries_.size() && (event = events.next()) != nullptr;) {
      ++time_;
      for (; scenes.size() < inquiries_.size() &&
             inquiries_[scenes.size()].difference->time <= time_;) {
        scenes.push_back(examine(inquiries_[scenes.size()], *event));
      }
      follow(*event, std::span(inquiries_).subspan(scenes.size()));
    }
    scenes.resize(inquiries_.size());
    return scenes;
  }

 private:
  void follow(const Event& event, std::span<Inquiry> inquiries) {
    if (event.kind == Event::Kind::Printed) {
      if (flow_.departure.offsets && event.printed > flow_.departure.offsets->second &&
          depth_ > 0 && !printer_) {
        printer_ = stack_[depth_ - 1].function;
      }
    } else if (event.kind == Event::Kind::Entered) {
      Open& call = depth_ < stack_.size() ? stack_[depth_] : stack_.emplace_back();
      ++depth_;
      call.function = event.function;
      call.entered = time_;
      call.inputs.assign(event.values.begin(), event.values.end());
    } else {
      const Open& call = stack_[--depth_];
      last_ended_[call.function] = time_;
      note_error(call, event.values);
      for (Inquiry& inquiry : inquiries) {
        if (inquiry.column != nullptr && time_ + memory > inquiry.difference->time) {
          note_maker(inquiry, call, event.values);
        }
      }
    }
  }

  void note_error(const Open& call, std::span<const Value> values) {
    const std::vector<Column>& outputs = survey_.rust[call.function].outputs;
    const auto result = std::ranges::find_if(outputs, &Column::is_result);
    if (result == outputs.end() || result->kind != Column::Kind::Class) {
      return;
    }
    const auto name = result->leaf->names.find(result->in(values));
    if (name != result->leaf->names.end() && name->second == "Err" &&
        (!raiser_ || raiser_->ended < call.entered)) {
      raiser_ = {call.function, time_, 1};
    }
  }

  static bool holds(const Column& column, std::span<const Value> values, const Inquiry& inquiry) {
    return column.kind == inquiry.column->kind && column.in(values) != absent &&
           agree(column, column.in(values), *inquiry.column, inquiry.difference->rust_value) &&
           (column.kind != Column::Kind::Class ||
            column.leaf->names == inquiry.column->leaf->names);
  }

  static bool is_rare(const Inquiry& inquiry) {
    const Value value = inquiry.difference->rust_value;
    if (inquiry.column->kind == Column::Kind::Real) {
      const double real = trace::as_real(value, inquiry.column->leaf->size);
      return real != std::trunc(real);
    }
    return is_telling(*inquiry.column, value) && canonical(*inquiry.column, value) > UINT16_MAX;
  }

  bool was_given(const Open& call, const Inquiry& inquiry) const {
    return std::ranges::any_of(survey_.rust[call.function].inputs, [&](const Column& column) {
      return holds(column, call.inputs, inquiry);
    });
  }

  void note_maker(Inquiry& inquiry, const Open& call, std::span<const Value> values) const {
    const Blamer::Function& function = functions_[call.function];
    const std::vector<Column>& outputs = survey_.rust[call.function].outputs;
    double weight = 0;
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      const auto before = function.before[index];
      if (!holds(outputs[index], values, inquiry)) {
        continue;
      }
      // A counter passes through every value, so a step says nothing unless the error is as small.
      const Value old = before && *before < call.inputs.size() ? call.inputs[*before] : absent;
      const auto is_near = [&](Value value) {
        return value - inquiry.difference->rust_value + 2 <= 4;
      };
      if (old != outputs[index].in(values) &&
          (!is_near(old) || is_near(inquiry.difference->c_value))) {
        weight = std::max(weight, 1 - function.checked[index]);
      }
    }
    if (weight < 0.2) {
      return;
    }
    const bool is_telling_value = is_telling(*inquiry.column, inquiry.difference->rust_value);
    weight *= is_telling_value && was_given(call, inquiry) ? 0.15 : 1;
    if (!inquiry.makers.empty() && inquiry.makers.front().ended < call.entered) {
      // A rare value that comes again was kept somewhere, and not made again.
      if ((weight < 0.2 || is_rare(inquiry)) && inquiry.makers.front().weight >= 0.2) {
        return;
      }
      inquiry.makers.clear();
    }
    if (weight >= 0.2 && !inquiry.makers.empty() && inquiry.makers.front().weight < 0.2) {
      inquiry.makers.clear();
    }
    inquiry.makers.push_back({call.function, time_, weight});
  }

  void add(Scene& scene, std::uint32_t function, double weight, std::string role = {}) const {
    weight *= functions_[function].rarity;
    const auto same = std::ranges::find_if(scene.shares, [&](const Share& share) {
      return survey_.rust[share.function].function->owner == survey_.rust[function].function->owner;
    });
    if (same == scene.shares.end()) {
      scene.shares.push_back({function, weight, std::move(role)});
    } else {
      same->weight = std::max(same->weight, weight);
    }
  }

  /// The function at work, and the unchecked ones that it runs within.
  void add_callers(Scene& scene, const Inquiry& inquiry, std::size_t depth) const {
    double weight = 1;
    const bool is_traceable =
        inquiry.column != nullptr && is_telling(*inquiry.column, inquiry.difference->rust_value);
    for (std::size_t level = depth; level-- > 0 && weight > 0.01;) {
      const Open& call = stack_[level];
      const bool is_paired = functions_[call.function].pair != no_function;
      const bool only_hands_on =
          !is_paired && is_traceable && level > 0 && was_given(call, inquiry);
      add(scene, call.function, only_hands_on ? weight * 0.25 : weight,
          level + 1 == depth ? "" : "it made the call in which this happened");
      weight *= only_hands_on ? 1 : is_paired ? 0.06 : 0.45;
    }
  }

  void add_earlier_calls(Scene& scene, const Inquiry& inquiry, std::uint64_t start) const {
    const Difference& difference = *inquiry.difference;
    std::vector<std::pair<std::uint32_t, double>> earlier;
    double total = 0;
    for (std::uint32_t function = 0; function < last_ended_.size(); ++function) {
      const trace::Function& own = *survey_.rust[function].function;
      // A closure's owner is open, or has ended since.
      if (const std::uint64_t ended = last_ended_[function]; ended != 0 && own.name == own.owner) {
        const double nearness = ended > difference.agreed_time && ended > start ? 0.4
                                : ended > start                                 ? 0.2
                                                                                : 0.04;
        total += earlier.emplace_back(function, nearness * (1.02 - functions_[function].coverage))
                     .second;
      }
    }
    for (const auto& [function, weight] : earlier) {
      add(scene, function, weight / std::max(1.0, total),
          "it ran before, and what it made could not all be checked");
    }
    const bool is_telling_value =
        inquiry.column != nullptr && is_telling(*inquiry.column, difference.rust_value);
    const bool is_rare_value = inquiry.column != nullptr && is_rare(inquiry);
    double weight = is_rare_value ? 3 : is_telling_value ? 2 : 0.8;
    // What a call makes from right inputs is its own doing.
    const bool had_right_inputs =
        difference.symptom.kind == Kind::Output &&
        std::ranges::any_of(pairs_[difference.symptom.subject].inputs, &Link::is_key);
    const double from_outside = had_right_inputs ? 0.12 : is_rare_value ? 1 : 0.35;
    for (const Maker& maker : inquiry.makers) {
      add(scene, maker.function, weight * maker.weight * (maker.ended > start ? 1 : from_outside),
          "it made the value that differs");
      weight *= 0.3;
    }
  }

  /// How many of the open calls are in question.
  std::size_t depth_at_fault(const Difference& difference) const {
    std::size_t depth = depth_;
    // In a loop that never ends, it is the call that stays, and not those that come and go.
    while (difference.symptom.kind == Kind::Unreturned && flow_.rust.run->head.gaps != 0 &&
           depth > 1 && stack_[depth - 1].entered + memory / 30 > time_) {
      --depth;
    }
    // The sides may next meet within a call of some other pair.
    std::size_t unpaired = depth;
    for (std::size_t level = depth; difference.c_scope != no_function && level-- > 0;) {
      const std::uint32_t pair = functions_[stack_[level].function].pair;
      if (pair != no_function && pairs_[pair].c == difference.c_scope) {
        return unpaired;
      }
      unpaired = pair == no_function ? unpaired : level;
    }
    return depth;
  }

  Scene examine(const Inquiry& inquiry, const Event& event) {
    const Kind kind = inquiry.difference->symptom.kind;
    Scene scene;
    if (depth_ == 0) {
      return scene;
    }
    const bool is_about_new_call =
        event.kind == Event::Kind::Entered && (kind == Kind::Input || kind == Kind::Extra);
    scene.rust_call = is_about_new_call ? time_ : stack_[depth_ - 1].entered;
    const std::size_t depth = depth_at_fault(*inquiry.difference);
    // What the C call left undone may belong to any part of the Rust call that stands for it.
    std::size_t level = depth - 1;
    while (level > 0 && functions_[stack_[level].function].pair == no_function &&
           kind != Kind::Unreturned) {
      --level;
    }
    add_callers(scene, inquiry, depth);
    if (kind == Kind::Unreturned) {
      scene.shares.front().weight *= 2;
    }
    add_earlier_calls(scene, inquiry, stack_[level].entered);
    if (printer_ && (kind == Kind::Printing || kind == Kind::End)) {
      add(scene, *printer_, 0.5, "it printed the output that differs");
    }
    const bool fails_alone = flow_.c.run->head.status == 0;
    if (raiser_ && flow_.rust.run->head.status != 0 &&
        (fails_alone || !flow_.departure.is_in_ending) &&
        (kind == Kind::Missing || kind == Kind::End || kind == Kind::Printing)) {
      add(scene, raiser_->function,
          kind == Kind::End || raiser_->ended > inquiry.difference->agreed_time
              ? (fails_alone ? 1.5 : 0.7)
              : 0.3,
          "it returned the error");
    }
    double total = 0;
    for (const Share& share : scene.shares) {
      total += share.weight;
    }
    for (Share& share : scene.shares) {
      share.weight /= total;
    }
    return scene;
  }

  const Survey& survey_;
  std::span<const Pair> pairs_;
  std::span<const Blamer::Function> functions_;
  const Flow& flow_;
  std::vector<Inquiry> inquiries_;
  /// Only the first `depth_` are open; the rest keep their memory.
  std::vector<Open> stack_;
  std::size_t depth_ = 0;
  std::vector<std::uint64_t> last_ended_;
  std::optional<std::uint32_t> printer_;
  /// The innermost call of the latest chain that returned `Err`.
  std::optional<Maker> raiser_;
  std::uint64_t time_ = 0;
};

}  // namespace

Blamer::Blamer(const Survey& survey, std::span<const Pair> pairs, const Beliefs& beliefs,
               std::span<const Flow> flows)
    : survey_(survey), pairs_(pairs), functions_(survey.rust.size()) {
  for (std::uint32_t pair = 0; pair < pairs.size(); ++pair) {
    functions_[pairs[pair].rust].pair = pair;
  }
  const auto clean = static_cast<double>(std::ranges::count_if(flows, &Flow::is_clean));
  for (std::uint32_t number = 0; number < functions_.size(); ++number) {
    measure_coverage(number, beliefs);
    const auto reaching = std::ranges::count_if(
        flows, [&](const Flow& flow) { return flow.is_clean && flow.rust.run->reached[number]; });
    functions_[number].rarity = std::pow((clean + 1) / (static_cast<double>(reaching) + 1), 0.4);
  }
}

void Blamer::measure_coverage(std::uint32_t number, const Beliefs& beliefs) {
  const Profile& profile = survey_.rust[number];
  Function& function = functions_[number];
  function.checked.resize(profile.outputs.size());
  for (const Column& output : profile.outputs) {
    const auto same = std::ranges::find_if(profile.inputs, [&](const Column& input) {
      return input.leaf->slot == output.leaf->slot && input.kind == output.kind;
    });
    function.before.push_back(same == profile.inputs.end() ? std::nullopt
                                                           : std::optional(same->index));
  }
  for (std::uint32_t link = 0;
       function.pair != no_function && link < pairs_[function.pair].outputs.size(); ++link) {
    const auto column = std::ranges::find(
        profile.outputs, pairs_[function.pair].outputs[link].rust.index, &Column::index);
    function.checked[column - profile.outputs.begin()] =
        beliefs.in_link({Kind::Output, function.pair, link}) * beliefs.matched_share(function.pair);
  }
  double made = 0;
  for (std::size_t index = 0; index < profile.outputs.size(); ++index) {
    const Column& column = profile.outputs[index];
    const auto makes = [&](const Sample& sample) {
      const auto before = function.before[index];
      return column.in(sample.outputs) != absent &&
             (!before || sample.inputs[*before] != column.in(sample.outputs));
    };
    if (std::ranges::any_of(profile.flows, [&](const auto& calls) {
          return std::ranges::any_of(calls.second.samples, makes);
        })) {
      ++made;
      function.coverage += function.checked[index];
    }
  }
  function.coverage = made == 0 ? 0.5 : function.coverage / made;
}

std::vector<Scene> Blamer::examine(const Flow& flow,
                                   std::span<const Difference> differences) const {
  return Examination(survey_, pairs_, functions_, flow).run(differences);
}

}  // namespace assay::port
