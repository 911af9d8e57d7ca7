// The compiler has checked types and borrows, so nothing here checks a value's kind. A register
// whose type is a word always holds one, so such a register is written without its tag.
#include <algorithm>

#include "lang/move/vm/arithmetic.h"
#include "lang/move/vm/native_call.h"

namespace assay::move {
namespace {

/// Closures can capture each other without end, and values are walked by recursion.
constexpr std::size_t deepest_capture = 128;

#define ASSAY_INLINE [[gnu::always_inline]] inline

ASSAY_INLINE Value& place(const Instruction& in, Value* registers) {
  return in.is_direct ? registers[in.b] : registers[in.b].target();
}

ASSAY_INLINE std::uint64_t second_word(const Instruction& in, const Value* registers) {
  return in.is_immediate ? in.c : registers[in.c].bits;
}

ASSAY_INLINE Value second(const Instruction& in, const Value* registers) {
  return in.is_immediate ? Value{in.c} : registers[in.c];
}

ASSAY_INLINE Value take(Heap& heap, Value* registers, std::uint32_t listed) {
  Value& cell = registers[listed & ~copied_bit];
  return (listed & copied_bit) != 0 ? heap.copy(cell) : Heap::take(cell);
}

ASSAY_INLINE std::uint64_t words_are_in(const Instruction& in, const Value* registers) {
  const std::uint64_t left = registers[in.b].bits;
  const std::uint64_t right = second_word(in, registers);
  return in.detail >> (static_cast<int>(left >= right) + static_cast<int>(left > right)) & 1;
}

ASSAY_INLINE std::uint64_t is_in(std::strong_ordering order, std::uint8_t orders) {
  return orders >> (static_cast<int>(std::is_gteq(order)) + static_cast<int>(std::is_gt(order))) &
         1;
}

ASSAY_INLINE void on_words(const Instruction& in, Value* registers) {
  const auto width = static_cast<Width>(in.detail);
  const std::uint64_t left = registers[in.b].bits;
  const std::uint64_t right = second_word(in, registers);
  std::uint64_t result = 0;
  const unsigned bits = 8U << in.detail;
  if (!apply_to_words(in.op, left, right, ~std::uint64_t{0} >> (64 - bits), bits, result))
      [[unlikely]] {
    arithmetic_error(in.op, width, Integer::of(left), Integer::of(right));
  }
  registers[in.a].bits = result;
}

ASSAY_INLINE void convert(Heap& heap, const Instruction& in, Value* registers) {
  const Value& source = registers[in.b];
  const auto width = static_cast<Width>(in.detail);
  const bool stays_word = source.is_word() && !is_signed(width) && source.bits <= word_limit(width);
  heap.store(registers[in.a], stays_word ? Value{source.bits} : cast(heap, source.number(), width));
}

/// Ends an instruction that borrows a cell or, with `reads`, copies it.
ASSAY_INLINE void deliver(Heap& heap, const Instruction& in, Value* registers, Value& cell) {
  if (in.reads) {
    heap.store(registers[in.a], heap.copy(cell));
  } else {
    registers[in.a].bits = Value::to(&cell).bits;
  }
}

[[noreturn]] void out_of_bounds(std::uint64_t index, std::size_t size) {
  throw Failure(Status::VectorError,
                fmt::format("index {} is past the end of a vector of length {}", index, size),
                OutOfBounds);
}

[[noreturn]] void wrong_variant() {
  throw Failure(Status::VariantMismatch, "the value is another variant of its enum");
}

ASSAY_INLINE Value& element(const Value& vector, std::uint64_t index) {
  if (index >= vector.size) [[unlikely]] {
    out_of_bounds(index, vector.size);
  }
  return vector[index];
}

ASSAY_INLINE Value& variant_field(const Value& whole, std::span<const std::uint32_t> offsets) {
  if (offsets[whole.variant] == no_offset) {
    wrong_variant();
  }
  return whole[offsets[whole.variant]];
}

ASSAY_INLINE void require_variant(const Value& whole, std::uint32_t variant) {
  if (whole.variant != variant) {
    wrong_variant();
  }
}

ASSAY_INLINE Value pop(Value& vector) {
  if (vector.size == 0) {
    throw Failure(Status::VectorError, "it pops from an empty vector", PopEmpty);
  }
  return vector[--vector.size];
}

void require_empty(const Value& vector) {
  if (vector.size != 0) {
    throw Failure(Status::VectorError, "it destroys a vector that is not empty", NotEmpty);
  }
}

ASSAY_INLINE void take_all(Heap& heap, Value* registers, std::span<const std::uint32_t> sources,
                           Value* into) {
  for (const std::uint32_t source : sources) {
    *into++ = take(heap, registers, source);
  }
}

ASSAY_INLINE void store_all(Heap& heap, Value* registers, std::span<const std::uint32_t> targets,
                            const Value* from) {
  for (const std::uint32_t target : targets) {
    heap.store(registers[target], *from++);
  }
}

}  // namespace

inline std::span<const std::uint32_t> Machine::list(std::uint32_t offset) const {
  const std::uint32_t* length = top_->instance->code->operands.data() + offset;
  return {length + 1, *length};
}

inline Instance::Resolved& Machine::linked(std::uint32_t link) {
  Instance::Resolved& resolved = top_->instance->links[link];
  if (resolved.instance == nullptr && resolved.type == nullptr) [[unlikely]] {
    resolve(*top_->instance, link);
  }
  return resolved;
}

inline Value* Machine::free_registers() const {
  return top_->registers + top_->instance->code->register_count;
}

void Machine::push_frame(Instance& callee, Value* registers, Dispatch dispatch) {
  if (top_ == &frames_.back() || registers + callee.code->register_count + most_arguments >
                                     stack_.get() + stack_cells) [[unlikely]] {
    throw Failure(Status::CallStackOverflow,
                  fmt::format("its calls nest past the limit of {}", top_ - frames_.data()));
  }
  top_[1] = {&callee, callee.code->instructions.data(), registers};
  enter_module(top_[1], dispatch);
  ++top_;
}

inline void Machine::start(Instance& callee, Value* arguments, Dispatch dispatch) {
  if (callee.code == nullptr) {
    prepare(callee);
  }
  if (callee.code != nullptr) {
    push_frame(callee, arguments, dispatch);
  } else {
    call_native(callee, arguments);
  }
}

inline void Machine::call(const Instruction& instruction) {
  Value* arguments = free_registers();
  take_all(heap_, top_->registers, list(instruction.b), arguments);
  start(*linked(instruction.a).instance, arguments, Dispatch::Static);
}

void Machine::call_closure(const Instruction& instruction) {
  Value* arguments = free_registers();
  const Value closure = take(heap_, top_->registers, instruction.a);
  std::span<const std::uint32_t> given = list(instruction.b);
  std::span<const Value> fixed = closure.items().subspan(2);
  std::uint64_t mask = closure[1].bits;
  for (Value* next = arguments; !given.empty() || !fixed.empty(); ++next, mask >>= 1) {
    const bool is_fixed = (mask & 1) != 0;
    *next = is_fixed ? fixed[0] : take(heap_, top_->registers, given[0]);
    fixed = fixed.subspan(is_fixed ? 1 : 0);
    given = given.subspan(is_fixed ? 0 : 1);
  }
  Instance& callee = *closure[0].pointer<Instance>();
  heap_.discard(closure);
  start(callee, arguments, Dispatch::Closure);
}

void Machine::call_native(Instance& callee, Value* arguments) {
  NativeCall call(*this, callee, arguments);
  running_native_ = callee.function;
  callee.native(call);
  running_native_ = nullptr;
  const std::size_t count = callee.function->parameters.size();
  for (std::size_t at = call.forward_to != nullptr ? count - 1 : 0; at < count; ++at) {
    heap_.drop(arguments[at]);
  }
  if (call.forward_to != nullptr) {
    start(*call.forward_to, arguments, Dispatch::ByName);
  } else {
    store_all(heap_, top_->registers, list(top_->at->c), call.results.data());
    ++top_->at;
  }
}

inline bool Machine::finish(const Instruction& instruction) {
  const Frame& done = *top_;
  const std::span<const std::uint32_t> results = list(instruction.b);
  leave_module(done);
  --top_;
  if (top_->instance == nullptr) [[unlikely]] {
    results_.resize(results.size());
    take_all(heap_, done.registers, results, results_.data());
  } else {
    const std::uint32_t* target = list(top_->at++->c).data();
    for (const std::uint32_t result : results) {
      heap_.store(top_->registers[*target++], take(heap_, done.registers, result));
    }
  }
  for (const std::uint32_t owner : done.instance->code->owners) {
    heap_.drop(done.registers[owner]);
  }
  return top_->instance != nullptr;
}

void Machine::make_closure(const Instruction& instruction) {
  const std::span<const std::uint32_t> fixed = list(instruction.b);
  Value closure = heap_.list(fixed.size() + 2);
  closure.tag = Value::Tag::Closure;
  closure[0] = Value::to(linked(instruction.c).instance);
  closure[1] = {top_->instance->code->links[instruction.c].fixed};
  take_all(heap_, top_->registers, fixed, &closure[2]);
  if (heap_.depth(closure) > deepest_capture) {
    throw Failure(Status::ValueTooDeep,
                  fmt::format("a function value nests past the limit of {}", deepest_capture));
  }
  heap_.store(top_->registers[instruction.a], closure);
}

void Machine::use_storage(const Instruction& instruction) {
  Value* registers = top_->registers;
  const Type* type = linked(instruction.c).type;
  const bool adds = instruction.opcode == Opcode::MoveTo;
  const Value& signer_or_address =
      adds ? registers[instruction.b].target() : registers[instruction.b];
  const Value& address = adds ? signer_or_address[0] : signer_or_address;
  require_unlocked(type);
  Value* cell = world_.resource(type, address);
  if (instruction.opcode == Opcode::Exists) {
    registers[instruction.a].bits = cell != nullptr ? 1 : 0;
    return;
  }
  if (adds == (cell != nullptr)) {
    throw Failure(adds ? Status::ResourceAlreadyExists : Status::MissingData,
                  fmt::format("there is {} {} at {}", adds ? "already a" : "no", describe(type),
                              to_hexadecimal(address.number())));
  }
  const World::ResourceKey key{type, address.number().limbs};
  if (instruction.opcode == Opcode::BorrowGlobal) {
    registers[instruction.a].bits = Value::to(cell).bits;
  } else if (adds) {
    const std::size_t buckets = world_.resources.bucket_count();
    world_.resources.emplace(key, heap_.box(take(heap_, registers, instruction.a)));
    heap_.charge((world_.resources.bucket_count() - buckets) * (sizeof key + sizeof(void*)));
  } else {
    world_.resources.erase(key);
    heap_.store(registers[instruction.a], heap_.unbox(cell));
  }
}

template <bool RecordsCoverage>
void Machine::execute() {
  Heap& heap = heap_;
  const Instruction* at = nullptr;
  const Instruction* first = nullptr;
  Value* registers = nullptr;
  // Straight code is paid for at the jump, call or return that ends it.
  const Instruction* unpaid = nullptr;
  const auto resume = [&] {
    unpaid = at = top_->at;
    first = top_->instance->code->instructions.data();
    registers = top_->registers;
    if (RecordsCoverage && top_->instance->hits[0] == 0) {
      entered_.push_back(top_->instance);
    }
  };
  const auto pay = [&] {
    top_->at = at;
    meter_.spend(at - unpaid + 1);
  };
  const auto jump_if = [&](bool is_taken, std::uint32_t target) {
    if (is_taken) {
      pay();
      unpaid = at = first + target;
    } else {
      ++at;
    }
  };
  try {
    for (resume();;) {
      const Instruction& in = *at;
      if constexpr (RecordsCoverage) {
        top_->instance->hits[at - first] = 1;
      }
      switch (in.opcode) {
        case Opcode::Jump:
          jump_if(true, in.a);
          continue;
        case Opcode::JumpIfWords:
          jump_if(words_are_in(in, registers) != 0, in.a);
          continue;
        case Opcode::JumpIfVariant:
          jump_if((place(in, registers).variant == in.c) == (in.detail != 0), in.a);
          continue;
        case Opcode::Call:
          pay();
          call(in);
          resume();
          continue;
        case Opcode::CallClosure:
          pay();
          call_closure(in);
          resume();
          continue;
        case Opcode::Return:
          pay();
          if (!finish(in)) {
            return;
          }
          resume();
          continue;
        case Opcode::Abort:
          abort_with(registers[in.b].bits);
        case Opcode::LoadWord:
          registers[in.a].bits = in.b | std::uint64_t{in.c} << 32;
          break;
        case Opcode::LoadConstant:
          heap.store(registers[in.a], heap.constant(top_->instance->code->constants[in.b]));
          break;
        case Opcode::CopyWord:
          registers[in.a].bits = registers[in.b].bits;
          break;
        case Opcode::Take:
          heap.store(registers[in.a], take(heap, registers, in.b));
          break;
        case Opcode::BorrowLocal:
          registers[in.a].bits = Value::to(registers + in.b).bits;
          break;
        case Opcode::Field:
          deliver(heap, in, registers, place(in, registers)[in.c]);
          break;
        case Opcode::VariantField:
          deliver(heap, in, registers, variant_field(place(in, registers), list(in.c)));
          break;
        case Opcode::Read:
          heap.store(registers[in.a], heap.copy(place(in, registers)));
          break;
        case Opcode::Write:
          heap.store(place(in, registers), take(heap, registers, in.c));
          break;
        case Opcode::WordArithmetic:
          on_words(in, registers);
          break;
        case Opcode::Arithmetic:
          heap.store(registers[in.a], compute(heap, in.op, static_cast<Width>(in.detail),
                                              registers[in.b], second(in, registers)));
          break;
        case Opcode::Negate:
          heap.store(registers[in.a],
                     cast(heap, registers[in.b].number().negated(), static_cast<Width>(in.detail)));
          break;
        case Opcode::Cast:
          convert(heap, in, registers);
          break;
        case Opcode::Not:
          registers[in.a].bits = registers[in.b].bits ^ 1;
          break;
        case Opcode::CompareWords:
          registers[in.a].bits = words_are_in(in, registers);
          break;
        case Opcode::CompareValues:
          registers[in.a].bits =
              is_in(heap.compare(registers[in.b], second(in, registers)), in.detail);
          break;
        case Opcode::CompareTargets:
          registers[in.a].bits =
              is_in(heap.compare(registers[in.b].target(), registers[in.c].target()), in.detail);
          break;
        case Opcode::Pack: {
          const Value whole = heap.list(list(in.b).size(), static_cast<std::uint16_t>(in.c));
          take_all(heap, registers, list(in.b), whole.pointer());
          heap.store(registers[in.a], whole);
          break;
        }
        case Opcode::Unpack: {
          const Value whole = take(heap, registers, in.b);
          require_variant(whole, in.a);
          store_all(heap, registers, list(in.c), whole.pointer());
          heap.discard(whole);
          break;
        }
        case Opcode::RequireVariant:
          require_variant(place(in, registers), in.a);
          break;
        case Opcode::Closure:
          make_closure(in);
          break;
        case Opcode::Length:
          registers[in.a].bits = place(in, registers).size;
          break;
        case Opcode::Element:
          deliver(heap, in, registers, element(place(in, registers), registers[in.c].bits));
          break;
        case Opcode::Push:
          heap.push(place(in, registers), take(heap, registers, in.c));
          break;
        case Opcode::Pop:
          heap.store(registers[in.a], pop(place(in, registers)));
          break;
        case Opcode::Swap:
          std::swap(element(place(in, registers), registers[in.a].bits),
                    element(place(in, registers), registers[in.c].bits));
          break;
        case Opcode::DestroyEmpty:
          require_empty(registers[in.b]);
          break;
        case Opcode::BorrowGlobal:
        case Opcode::Exists:
        case Opcode::MoveFrom:
        case Opcode::MoveTo:
          use_storage(in);
          break;
        default:
          __builtin_unreachable();
      }
      ++at;
    }
  } catch (...) {
    if (top_->registers == registers && top_->instance != nullptr &&
        top_->instance->code->instructions.data() == first) {
      top_->at = at;
    }
    throw;
  }
}

template void Machine::execute<false>();
template void Machine::execute<true>();

}  // namespace assay::move
