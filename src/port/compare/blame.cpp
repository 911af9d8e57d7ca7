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
  Examination(const Survey& survey, std::span<const Pair> pairs, std::span<const Blamer::Function> functions, const Flow& flow)
      : survey_(survey), pairs_(pairs), functions_(functions), flow_(flow), last_ended_(functions.size()) {}

  std::vector<Scene> run(std::span<const Difference> differences) {
    for (const Difference& difference : differences) {
      const auto [kind, pair, link] = difference.symptom;
      inquiries_.push_back({&difference});
      if (kind == Kind::Input || kind == Kind::Output) {
        inquiries_.back().column = &(kind == Kind::Input ? pairs_[pair].inputs : pairs_[pair].outputs)[link].rust;
      }
    }
    std::vector<Scene> scenes;
    trace::EventReader events = flow_.rust.events();
    for (const Event* event = nullptr; scenes.size() < inquiries_.size() && (event = events.next()) != nullptr;) {
      ++time_;
      for (; scenes.size() < inquiries_.size() && inquiries_[scenes.size()].difference->time <= time_;) {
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
      if (flow_.departure.offsets && event.printed > flow_.departure.offsets->second && depth_ > 0 && !printer_) {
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
    if (name != result->leaf->names.end() && name->second == "Err" && (!raiser_ || raiser_->ended < call.entered)) {
      raiser_ = {call.function, time_, 1};
    }
  }

  static bool holds(const Column& column, std::span<const Value> values, const Inquiry& inquiry) {
    return column.kind == inquiry.column->kind && column.in(values) != absent &&
           agree(column, column.in(values), *inquiry.column, inquiry.difference->rust_value) &&
           (column.kind != Column::Kind::Class || column.leaf->names == inquiry.column->leaf->names);
  }

  bool was_given(const Open& call, const Inquiry& inquiry) const {
    return std::ranges::any_of(survey_.rust[call.function].inputs, [&](const Column& column) { return holds(column, call.inputs, inquiry); });
  }

  void note_maker(Inquiry& inquiry, const Open& call, std::span<const Value> values) const {
    const Blamer::Function& function = functions_[call.function];
    const std::vector<Column>& outputs = survey_.rust[call.function].outputs;
    double weight = 0;
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      const auto before = function.before[index];
      if (holds(outputs[index], values, inquiry) && (!before || *before >= call.inputs.size() || call.inputs[*before] != outputs[index].in(values))) {
        weight = std::max(weight, 1 - function.checked[index]);
      }
    }
    if (weight < 0.2) {
      return;
    }
    const bool is_telling_value = is_telling(*inquiry.column, inquiry.difference->rust_value);
    weight *= is_telling_value && was_given(call, inquiry) ? 0.15 : 1;
    if (!inquiry.makers.empty() && inquiry.makers.front().ended < call.entered) {
      if (weight < 0.2 && inquiry.makers.front().weight >= 0.2) {
        return;
      }
      inquiry.makers.clear();
    }
    inquiry.makers.push_back({call.function, time_, weight});
  }

  void add(Scene& scene, std::uint32_t function, double weight, std::string role = {}) const {
    scene.shares.push_back({function, weight * functions_[function].rarity, std::move(role)});
  }

  /// The function at work, and the unchecked ones that it runs within.
  void add_callers(Scene& scene, const Inquiry& inquiry, std::size_t depth) const {
    double weight = 1;
    const bool is_traceable = inquiry.column != nullptr && is_telling(*inquiry.column, inquiry.difference->rust_value);
    for (std::size_t level = depth; level-- > 0 && weight > 0.01;) {
      const Open& call = stack_[level];
      const bool is_paired = functions_[call.function].pair != no_function;
      const bool only_hands_on = !is_paired && is_traceable && level > 0 && was_given(call, inquiry);
      add(scene, call.function, only_hands_on ? weight * 0.25 : weight, level + 1 == depth ? "" : "it made the call in which this happened");
      weight *= only_hands_on ? 1 : is_paired ? 0.06 : 0.45;
    }
  }

  void add_earlier_calls(Scene& scene, const Inquiry& inquiry, std::uint64_t start) const {
    const Difference& difference = *inquiry.difference;
    for (std::uint32_t function = 0; function < last_ended_.size(); ++function) {
      if (const std::uint64_t ended = last_ended_[function]; ended != 0) {
        const double nearness = ended > difference.agreed_time && ended > start ? 0.4 : ended > start ? 0.25 : 0.04;
        add(scene, function, nearness * (1.02 - functions_[function].coverage), "it ran before, and what it made could not all be checked");
      }
    }
    const bool is_telling_value = inquiry.column != nullptr && is_telling(*inquiry.column, difference.rust_value);
    double weight = is_telling_value ? 3 : 1;
    for (const Maker& maker : inquiry.makers) {
      add(scene, maker.function, weight * maker.weight * (maker.ended > start || is_telling_value ? 1 : 0.3), "it made the value that differs");
      weight *= 0.3;
    }
  }

  Scene examine(const Inquiry& inquiry, const Event& event) {
    const Kind kind = inquiry.difference->symptom.kind;
    Scene scene;
    if (depth_ == 0) {
      return scene;
    }
    const bool is_about_new_call = event.kind == Event::Kind::Entered && (kind == Kind::Input || kind == Kind::Extra);
    scene.rust_call = is_about_new_call ? time_ : stack_[depth_ - 1].entered;
    // What the C call left undone may belong to any part of the Rust call that stands for it.
    std::size_t level = depth_ - 1;
    while (level > 0 && functions_[stack_[level].function].pair == no_function && kind != Kind::Unreturned) {
      --level;
    }
    add_callers(scene, inquiry, depth_);
    if (kind == Kind::Unreturned) {
      scene.shares.front().weight *= 2;
    }
    add_earlier_calls(scene, inquiry, stack_[level].entered);
    if (printer_ && (kind == Kind::Printing || kind == Kind::End)) {
      add(scene, *printer_, 0.5, "it printed the output that differs");
    }
    if (raiser_ && flow_.departure.is_in_ending && (kind == Kind::Missing || kind == Kind::End || kind == Kind::Printing)) {
      add(scene, raiser_->function, raiser_->ended > inquiry.difference->agreed_time ? 1.5 : 0.3, "it returned the error");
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

Blamer::Blamer(const Survey& survey, std::span<const Pair> pairs, const Beliefs& beliefs, std::span<const Flow> flows)
    : survey_(survey), pairs_(pairs), functions_(survey.rust.size()) {
  for (std::uint32_t pair = 0; pair < pairs.size(); ++pair) {
    functions_[pairs[pair].rust].pair = pair;
  }
  const auto clean = static_cast<double>(std::ranges::count_if(flows, &Flow::is_clean));
  for (std::uint32_t number = 0; number < functions_.size(); ++number) {
    measure_coverage(number, beliefs);
    const auto reaching = std::ranges::count_if(flows, [&](const Flow& flow) { return flow.is_clean && flow.rust.run->reached[number]; });
    functions_[number].rarity = std::pow((clean + 1) / (static_cast<double>(reaching) + 1), 0.4);
  }
}

void Blamer::measure_coverage(std::uint32_t number, const Beliefs& beliefs) {
  const Profile& profile = survey_.rust[number];
  Function& function = functions_[number];
  function.checked.resize(profile.outputs.size());
  for (const Column& output : profile.outputs) {
    const auto same = std::ranges::find_if(profile.inputs, [&](const Column& input) { return input.leaf->slot == output.leaf->slot && input.kind == output.kind; });
    function.before.push_back(same == profile.inputs.end() ? std::nullopt : std::optional(same->index));
  }
  for (std::uint32_t link = 0; function.pair != no_function && link < pairs_[function.pair].outputs.size(); ++link) {
    const auto column = std::ranges::find(profile.outputs, pairs_[function.pair].outputs[link].rust.index, &Column::index);
    function.checked[column - profile.outputs.begin()] = beliefs.in_link({Kind::Output, function.pair, link}) * beliefs.matched_share(function.pair);
  }
  double made = 0;
  for (std::size_t index = 0; index < profile.outputs.size(); ++index) {
    const Column& column = profile.outputs[index];
    const auto makes = [&](const Sample& sample) {
      const auto before = function.before[index];
      return column.in(sample.outputs) != absent && (!before || sample.inputs[*before] != column.in(sample.outputs));
    };
    if (std::ranges::any_of(profile.flows, [&](const auto& calls) { return std::ranges::any_of(calls.second.samples, makes); })) {
      ++made;
      function.coverage += function.checked[index];
    }
  }
  function.coverage = made == 0 ? 0.5 : function.coverage / made;
}

std::vector<Scene> Blamer::examine(const Flow& flow, std::span<const Difference> differences) const {
  return Examination(survey_, pairs_, functions_, flow).run(differences);
}

}  // namespace assay::port
