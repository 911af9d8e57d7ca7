// Each register is followed backwards from its uses to its definitions. Most are temporaries that
// never leave their block, and cost nothing here, where bit sets would cost blocks times registers.
#include <algorithm>
#include <ranges>

#include "lang/move/compile/flow.h"

namespace assay::move {
namespace {

constexpr std::size_t most_live_entries = 20'000'000;
constexpr std::uint32_t none = ~0U;

class Liveness {
 public:
  Liveness(Flow& flow, Diagnostics& diagnostics)
      : flow_(flow), diagnostics_(diagnostics), predecessors_(flow.blocks.size()) {}

  void run() {
    find_reachable();
    find_live_registers();
    std::vector<BlockId> live_in_block(flow_.registers.size(), none);
    for (const BlockId id : flow_.order) {
      mark_last_uses(id, live_in_block);
    }
    for (const Register reg : flow_.blocks[0].live_in) {
      if (reg >= flow_.parameter_count) {
        report_unassigned(reg);
      }
    }
  }

 private:
  /// Also drops the other blocks from the order.
  void find_reachable() {
    std::vector<BlockId> returning;
    flow_.blocks[0].is_reachable = true;
    for (std::vector<BlockId> waiting{0}; !waiting.empty();) {
      const BlockId id = waiting.back();
      waiting.pop_back();
      const Step& last = flow_.blocks[id].steps.back();
      if (last.kind == Step::Kind::Return) {
        returning.push_back(id);
      }
      for (const BlockId next : last.successors()) {
        predecessors_[next].push_back(id);
        if (!std::exchange(flow_.blocks[next].is_reachable, true)) {
          waiting.push_back(next);
        }
      }
    }
    std::erase_if(flow_.order, [&](BlockId id) { return !flow_.blocks[id].is_reachable; });
    while (!returning.empty()) {
      const BlockId id = returning.back();
      returning.pop_back();
      if (!std::exchange(flow_.blocks[id].may_return, true)) {
        std::ranges::copy(predecessors_[id], std::back_inserter(returning));
      }
    }
  }

  using Mentions = std::vector<std::pair<Register, BlockId>>;

  /// The uses that no definition comes before in their block, and the definitions.
  std::pair<Mentions, Mentions> mentions() const {
    Mentions uses;
    Mentions definitions;
    std::vector<BlockId> defined_in(flow_.registers.size(), none);
    for (const BlockId id : flow_.order) {
      for (const Step& step : flow_.blocks[id].steps) {
        for (const Operand& source : step.sources) {
          if (defined_in[source.reg] != id) {
            uses.emplace_back(source.reg, id);
          }
        }
        for (const Operand& target : step.targets) {
          definitions.emplace_back(target.reg, defined_in[target.reg] = id);
        }
      }
    }
    std::ranges::sort(uses);
    std::ranges::sort(definitions);
    return {std::move(uses), std::move(definitions)};
  }

  void find_live_registers() {
    const auto [uses, definitions] = mentions();
    std::size_t entries = 0;
    std::vector<BlockId> waiting;
    for (const auto& [reg, start] : uses) {
      for (waiting.push_back(start); !waiting.empty();) {
        const BlockId id = waiting.back();
        waiting.pop_back();
        std::vector<Register>& live = flow_.blocks[id].live_in;
        if (!live.empty() && live.back() == reg) {
          continue;
        }
        live.push_back(reg);
        if (++entries > most_live_entries) {
          diagnostics_.error(flow_.function->name, "`{}` has too many variables and branches",
                             flow_.function->name);
          return;
        }
        for (const BlockId before : predecessors_[id]) {
          if (!std::ranges::binary_search(definitions, std::pair(reg, before))) {
            waiting.push_back(before);
          }
        }
      }
    }
  }

  void mark_last_uses(BlockId id, std::vector<BlockId>& live_in_block) {
    std::vector<Step>& steps = flow_.blocks[id].steps;
    for (const BlockId next : steps.back().successors()) {
      for (const Register reg : flow_.blocks[next].live_in) {
        live_in_block[reg] = id;
      }
    }
    for (const Step& step : steps | std::views::reverse) {
      for (Operand& target : step.targets) {
        target.is_last = std::exchange(live_in_block[target.reg], none) != id;
      }
      for (Operand& source : step.sources | std::views::reverse) {
        source.is_last = std::exchange(live_in_block[source.reg], id) != id;
      }
    }
  }

  void report_unassigned(Register reg) {
    const Span name = flow_.registers[reg].name;
    for (const BlockId id : flow_.order) {
      const Block& block = flow_.blocks[id];
      const auto use = std::ranges::find_if(block.steps, [&](const Step& step) {
        return std::ranges::count(step.sources, reg, &Operand::reg) > 0;
      });
      if (use != block.steps.end() && std::ranges::binary_search(block.live_in, reg)) {
        diagnostics_.error(use->span, "`{}` may have no value yet", name)
            .note(name, "declared here");
        return;
      }
    }
  }

  Flow& flow_;
  Diagnostics& diagnostics_;
  std::vector<std::vector<BlockId>> predecessors_;
};

}  // namespace

void find_liveness(Flow& flow, Diagnostics& diagnostics) { Liveness(flow, diagnostics).run(); }

}  // namespace assay::move
