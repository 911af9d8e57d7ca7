// Folds a step into the one that uses its result, where that register has no other definition or
// use and both lie in one block. A folded step stays as `Nothing`, for coverage.
#include <algorithm>
#include <limits>

#include "lang/move/compile/flow.h"

namespace assay::move {
namespace {

using Kind = Step::Kind;

/// How far back to look for a definition, which keeps the pass linear.
constexpr std::size_t window = 24;

bool is_transfer(Kind kind) { return kind >= Kind::Assign && kind <= Kind::Freeze; }

/// Whether its first source is a reference to the place that it works on.
bool has_place(Kind kind) {
  return kind == Kind::BranchVariant || (kind >= Kind::BorrowField && kind <= Kind::Write) ||
         (kind >= Kind::Length && kind <= Kind::Swap);
}

bool may_write_through_references(Kind kind) {
  return kind == Kind::Write || kind == Kind::Call || kind == Kind::CallClosure ||
         (kind >= Kind::Push && kind <= Kind::Swap);
}

class Optimiser {
 public:
  explicit Optimiser(Flow& flow) : flow_(flow), usages_(flow.registers.size()) {}

  void run() {
    for (const BlockId id : flow_.order) {
      std::ranges::for_each(flow_.blocks[id].steps, [&](const Step& step) { count(step); });
    }
    for (const BlockId id : flow_.order) {
      const std::span<Step> steps = flow_.blocks[id].steps;
      for (std::size_t at = 0; at < steps.size(); ++at) {
        improve(steps[at], steps.first(at).last(std::min(at, window)));
      }
    }
  }

 private:
  struct Usage {
    std::uint32_t definitions = 0;
    std::uint32_t uses = 0;
    bool is_mutably_borrowed = false;
  };

  void count(const Step& step) {
    for (const Operand& target : step.targets) {
      usages_[target.reg].definitions += target.reg < flow_.parameter_count ? 2 : 1;
    }
    for (const Operand& source : step.sources) {
      ++usages_[source.reg].uses;
    }
    if (step.kind == Kind::BorrowLocal && flow_.type_of(step.targets[0])->is_mutable()) {
      usages_[step.sources[0].reg].is_mutably_borrowed = true;
    }
  }

  /// The steps from the one that alone defines the operand, for this use alone; else empty.
  std::span<Step> from_definition(const Operand& operand, std::span<Step> before) const {
    if (usages_[operand.reg].definitions != 1 || usages_[operand.reg].uses != 1) {
      return {};
    }
    const auto found = std::ranges::find_if(before, [&](const Step& step) {
      return step.targets.size() == 1 && step.targets[0].reg == operand.reg;
    });
    return {found, before.end()};
  }

  bool is_untouched(Register reg, std::span<const Step> steps) const {
    return std::ranges::none_of(steps, [&](const Step& step) {
      return std::ranges::count(step.targets, reg, &Operand::reg) > 0 ||
             (usages_[reg].is_mutably_borrowed && may_write_through_references(step.kind)) ||
             std::ranges::any_of(step.sources, [&](const Operand& source) {
               return source.reg == reg && source.is_moved;
             });
    });
  }

  static void remove(Step& step) { step = {.expansion = step.expansion, .span = step.span}; }

  void improve(Step& step, std::span<Step> before) {
    for (Operand& source : step.kind == Kind::BorrowLocal ? std::span<Operand>() : step.sources) {
      forward(source, step, before);
    }
    if (step.sources.empty()) {
      return;
    }
    if (step.kind == Kind::Arithmetic || step.kind == Kind::Compare) {
      make_immediate(step, before);
    }
    const std::span<Step> since = from_definition(step.sources[0], before);
    if (since.empty()) {
      return;
    }
    Step& maker = since[0];
    const bool is_adjacent = std::ranges::all_of(
        since.subspan(1), [](const Step& between) { return between.kind == Kind::Nothing; });
    if (maker.kind == Kind::BorrowLocal && has_place(step.kind)) {
      step.sources[0] = maker.sources[0];
      step.is_direct = true;
      remove(maker);
    } else if (is_adjacent) {
      merge(maker, step);
    }
  }

  void forward(Operand& source, const Step& user, std::span<Step> before) {
    const std::span<Step> since = from_definition(source, before);
    if (since.empty() || !is_transfer(since[0].kind)) {
      return;
    }
    const Operand origin = since[0].sources[0];
    // The user takes its operands in an order of its own, so none of them may move the origin.
    const bool is_moved_here = std::ranges::any_of(user.sources, [&](const Operand& other) {
      return other.reg == origin.reg && (other.is_moved || origin.is_moved);
    });
    if (is_untouched(origin.reg, since.subspan(1)) &&
        (!is_moved_here || is_word(flow_.type_of(origin)))) {
      source = origin;
      remove(since[0]);
    }
  }

  void make_immediate(Step& step, std::span<Step> before) {
    const std::span<Step> since = from_definition(step.sources[1], before);
    if (since.empty() || since[0].kind != Kind::Constant) {
      return;
    }
    const ConstantValue& value = flow_.constants[since[0].index];
    if (!value.is_vector && value.number.is_word() &&
        value.number.limbs[0] <= std::numeric_limits<std::uint32_t>::max()) {
      step.is_immediate = true;
      step.index = static_cast<std::uint32_t>(value.number.limbs[0]);
      step.sources = step.sources.first(1);
      remove(since[0]);
    }
  }

  void merge(Step& maker, Step& step) const {
    const bool borrows = maker.kind == Kind::BorrowField || maker.kind == Kind::Element;
    if (is_transfer(step.kind) || (step.kind == Kind::Read && borrows)) {
      maker.targets = step.targets;
      maker.reads = maker.reads || step.kind == Kind::Read;
      remove(step);
    } else if (step.kind == Kind::Branch && maker.kind == Kind::Compare &&
               is_word(flow_.type_of(maker.sources[0])) &&
               !flow_.type_of(maker.sources[0])->is_reference()) {
      step.op = maker.op;
      step.sources = maker.sources;
      step.is_immediate = maker.is_immediate;
      step.index = maker.index;
      remove(maker);
    }
  }

  Flow& flow_;
  std::vector<Usage> usages_;
};

}  // namespace

void optimise(Flow& flow) { Optimiser(flow).run(); }

}  // namespace assay::move
