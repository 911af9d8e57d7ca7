#include <algorithm>

#include "lang/move/compile/flow.h"

namespace assay::move {
namespace {

using Kind = Step::Kind;

constexpr std::uint8_t any_order = IfLess | IfEqual | IfGreater;
constexpr std::uint32_t unnumbered = ~0U;

std::uint8_t orders_of(Operator comparison) {
  return static_cast<std::uint8_t>(
      (holds(comparison, std::strong_ordering::less) ? IfLess : 0) |
      (holds(comparison, std::strong_ordering::equal) ? IfEqual : 0) |
      (holds(comparison, std::strong_ordering::greater) ? IfGreater : 0));
}

std::uint32_t size_of(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

class Emitter {
 public:
  Emitter(Flow& flow, Code& code)
      : flow_(flow), code_(code), numbers_(flow.registers.size(), unnumbered) {}

  void run() {
    for (Register parameter = 0; parameter < flow_.parameter_count; ++parameter) {
      number({parameter});
    }
    // Aborts go last, so that a passing `assert!` falls through.
    const auto aborts = [&](BlockId id) {
      return id != 0 && flow_.blocks[id].steps.back().kind == Kind::Abort;
    };
    std::vector<BlockId> last;
    std::ranges::copy_if(flow_.order, std::back_inserter(last), aborts);
    std::erase_if(flow_.order, aborts);
    flow_.order.insert(flow_.order.end(), last.begin(), last.end());
    std::vector<std::uint32_t> starts(flow_.blocks.size());
    for (std::size_t at = 0; at < flow_.order.size(); ++at) {
      following_ = at + 1 < flow_.order.size() ? flow_.order[at + 1] : unnumbered;
      starts[flow_.order[at]] = size_of(code_.instructions);
      emit_block(flow_.blocks[flow_.order[at]]);
    }
    for (Instruction& instruction : code_.instructions) {
      if (instruction.opcode <= Opcode::JumpIfVariant) {
        instruction.a = starts[instruction.a];
      }
    }
    code_.expansions = std::move(flow_.expansions);
  }

 private:
  void emit_block(const Block& block) {
    for (const Step& step : block.steps) {
      step_ = &step;
      if (step.span) {
        code_.marks.push_back({step.span, size_of(code_.instructions)});
      }
      if (step.ends_block()) {
        emit_exit();
      } else if (step.kind != Kind::Nothing) {
        emit_step();
      }
    }
  }

  /// Registers that the optimiser has made needless get no number.
  std::uint32_t number(const Operand& operand) {
    std::uint32_t& known = numbers_[operand.reg];
    if (known == unnumbered) {
      known = code_.register_count++;
      if (!is_word(flow_.type_of(operand))) {
        code_.owners.push_back(known);
      }
    }
    return known;
  }

  std::uint32_t listed(const Operand& operand) {
    return number(operand) | (operand.is_moved ? 0 : copied_bit);
  }

  std::uint32_t source(std::size_t position = 0) { return number(step_->sources[position]); }
  std::uint32_t target() { return number(step_->targets[0]); }
  std::uint32_t second() { return step_->is_immediate ? step_->index : source(1); }

  std::uint32_t list(const auto& items, const auto& entry_of) {
    const std::uint32_t start = size_of(code_.operands);
    code_.operands.push_back(size_of(items));
    std::ranges::transform(items, std::back_inserter(code_.operands), entry_of);
    return start;
  }
  std::uint32_t sources(std::size_t but_last = 0) {
    return list(step_->sources.first(step_->sources.size() - but_last),
                [&](const Operand& operand) { return listed(operand); });
  }
  std::uint32_t targets() {
    return list(step_->targets, [&](const Operand& operand) { return number(operand); });
  }

  std::uint32_t link() {
    const bool is_lambda = step_->kind == Kind::Closure && step_->function == nullptr;
    code_.links.push_back({is_lambda ? flow_.function : step_->function,
                           is_lambda ? code_.lambdas[step_->index].get() : nullptr,
                           {step_->types.begin(), step_->types.end()},
                           step_->fixed});
    return size_of(code_.links) - 1;
  }

  void add(Opcode opcode, std::uint32_t a, std::uint32_t b = 0, std::uint32_t c = 0,
           std::uint8_t detail = 0) {
    code_.instructions.push_back(
        {opcode, step_->op, detail, step_->is_direct, step_->is_immediate, step_->reads, a, b, c});
    code_.origins.push_back({step_->span, step_->expansion});
  }

  void emit_exit() {
    const auto [if_true, if_false] = step_->next;
    const bool inverts = if_true == following_;
    const BlockId taken = inverts ? if_false : if_true;
    switch (step_->kind) {
      case Kind::Return:
        return add(Opcode::Return, 0, sources());
      case Kind::Abort:
        return add(Opcode::Abort, 0, source());
      case Kind::Jump:
        // Source that left no instruction needs one, or it would count as run with the next block.
        if (!inverts ||
            (!code_.marks.empty() && code_.marks.back().instruction == code_.instructions.size())) {
          add(Opcode::Jump, if_true);
        }
        return;
      case Kind::BranchVariant:
        add(Opcode::JumpIfVariant, taken, source(), step_->index, inverts ? 0 : 1);
        break;
      default: {
        const bool compares = step_->op != Operator::None;
        const std::uint8_t orders = orders_of(compares ? step_->op : Operator::NotEqual);
        add(Opcode::JumpIfWords, taken, source(), compares ? second() : 0,
            inverts ? orders ^ any_order : orders);
        code_.instructions.back().is_immediate = !compares || step_->is_immediate;
      }
    }
    if (!inverts && if_false != following_) {
      add(Opcode::Jump, if_false);
    }
  }

  void emit_step() {
    switch (step_->kind) {
      case Kind::Constant:
        return emit_constant();
      case Kind::BorrowLocal:
        return add(Opcode::BorrowLocal, target(), source());
      case Kind::BorrowField:
        return emit_field();
      case Kind::Read:
        return add(Opcode::Read, target(), source());
      case Kind::Write:
        return add(Opcode::Write, 0, source(), listed(step_->sources[1]));
      case Kind::Arithmetic:
      case Kind::Negate:
      case Kind::Cast:
        return emit_arithmetic();
      case Kind::Compare:
        return emit_comparison();
      case Kind::Not:
        return add(Opcode::Not, target(), source());
      case Kind::Pack:
        return add(Opcode::Pack, target(), sources(), step_->index);
      case Kind::Unpack:
        return flow_.type_of(step_->sources[0])->is_reference()
                   ? add(Opcode::RequireVariant, step_->index, source())
                   : add(Opcode::Unpack, step_->index, listed(step_->sources[0]), targets());
      case Kind::Call:
        return add(Opcode::Call, link(), sources(), targets());
      case Kind::Closure:
        return add(Opcode::Closure, target(), sources(), link());
      case Kind::CallClosure:
        return add(Opcode::CallClosure, listed(step_->sources.back()), sources(1), targets());
      case Kind::BorrowGlobal:
        return add(Opcode::BorrowGlobal, target(), source(), link());
      case Kind::Exists:
        return add(Opcode::Exists, target(), source(), link());
      case Kind::MoveFrom:
        return add(Opcode::MoveFrom, target(), source(), link());
      case Kind::MoveTo:
        return add(Opcode::MoveTo, listed(step_->sources[1]), source(), link());
      case Kind::Length:
        return add(Opcode::Length, target(), source());
      case Kind::Element:
        return add(Opcode::Element, target(), source(), source(1));
      case Kind::Push:
        return add(Opcode::Push, 0, source(), listed(step_->sources[1]));
      case Kind::Pop:
        return add(Opcode::Pop, target(), source());
      case Kind::Swap:
        return add(Opcode::Swap, source(1), source(), source(2));
      case Kind::DestroyEmpty:
        return add(Opcode::DestroyEmpty, 0, source());
      default:
        return is_word(flow_.type_of(step_->sources[0]))
                   ? add(Opcode::CopyWord, target(), source())
                   : add(Opcode::Take, target(), listed(step_->sources[0]));
    }
  }

  void emit_constant() {
    ConstantValue& value = flow_.constants[step_->index];
    if (is_word(flow_.type_of(step_->targets[0]))) {
      const std::uint64_t word = value.number.limbs[0];
      add(Opcode::LoadWord, target(), static_cast<std::uint32_t>(word),
          static_cast<std::uint32_t>(word >> 32));
    } else {
      add(Opcode::LoadConstant, target(), size_of(code_.constants));
      code_.constants.push_back(std::move(value));
    }
  }

  void emit_field() {
    const std::span<const Variant> variants =
        flow_.type_of(step_->sources[0])->dereferenced()->structure->variants;
    const auto offset_in = [&](const Variant& variant) {
      return variant.offset_of(step_->field).value_or(no_offset);
    };
    const std::uint32_t first = offset_in(variants[0]);
    if (std::ranges::all_of(variants,
                            [&](const Variant& one) { return offset_in(one) == first; })) {
      add(Opcode::Field, target(), source(), first);
    } else {
      add(Opcode::VariantField, target(), source(), list(variants, offset_in));
    }
  }

  void emit_arithmetic() {
    const Type* type = flow_.type_of(step_->targets[0]);
    const auto width = static_cast<std::uint8_t>(type->width);
    if (step_->kind != Kind::Arithmetic) {
      add(step_->kind == Kind::Cast ? Opcode::Cast : Opcode::Negate, target(), source(), 0, width);
      return;
    }
    add(is_word(type) ? Opcode::WordArithmetic : Opcode::Arithmetic, target(), source(), second(),
        width);
  }

  void emit_comparison() {
    const Type* type = flow_.type_of(step_->sources[0]);
    add(type->is_reference() ? Opcode::CompareTargets
        : is_word(type)      ? Opcode::CompareWords
                             : Opcode::CompareValues,
        target(), source(), second(), orders_of(step_->op));
  }

  Flow& flow_;
  Code& code_;
  std::vector<std::uint32_t> numbers_;
  const Step* step_ = nullptr;
  BlockId following_ = 0;
};

}  // namespace

std::unique_ptr<Code> emit(Flow& flow, std::vector<std::unique_ptr<Code>> lambdas) {
  auto code = std::make_unique<Code>();
  code->lambdas = std::move(lambdas);
  Emitter(flow, *code).run();
  return code;
}

}  // namespace assay::move
