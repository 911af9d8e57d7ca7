// A register's tag is the one that its type says, or null: each value is checked as it comes out
// of a cast, a payload or another value.
#include <algorithm>
#include <cmath>

#include "lang/p/run/runner.h"
#include "lang/p/text.h"

namespace assay::p {
namespace {

using Bases = std::array<Value*, 4>;
using Logged = Trace::Entry::Kind;

#define ASSAY_INLINE [[gnu::always_inline]] inline

ASSAY_INLINE Value& cell(const Bases& bases, Operand operand) {
  return bases[operand & 3][index_of(operand)];
}

/// Moves from a temporary that owns its value, and copies anything else.
ASSAY_INLINE Value take(const Bases& bases, Operand operand) {
  Value& source = cell(bases, operand);
  if (!source.has_object()) {
    return source;
  }
  return space_of(operand) == Space::Temporary && source.is_owner ? std::exchange(source, {})
                                                                  : Heap::copy(source);
}

[[noreturn]] void bad_cast(const Value& value, Tag wanted) {
  constexpr std::array names{"null",          "a bool",     "an int",   "a float",
                             "an event",      "a machine",  "a string", "a tuple",
                             "a named tuple", "a sequence", "a set",    "a map"};
  fail(Fate::RunTimeError, "a cast fails: {} is used as {}",
       names.at(static_cast<std::size_t>(value.tag)), names.at(static_cast<std::size_t>(wanted)));
}

ASSAY_INLINE Value& checked(Value& value, Tag wanted) {
  if (value.tag != wanted && !can_be(value, wanted)) [[unlikely]] {
    bad_cast(value, wanted);
  }
  return value;
}

template <typename Cell>
ASSAY_INLINE Cell& present(Cell& value) {
  if (value.tag == Tag::Null) [[unlikely]] {
    fail(Fate::RunTimeError, "null is used where a value is needed");
  }
  return value;  // NOLINT(bugprone-return-const-ref-from-parameter): `Cell&` takes no temporary.
}

ASSAY_INLINE Value integer(std::uint64_t bits) {
  return Value::of(Tag::Int, static_cast<std::int64_t>(bits));
}

template <typename Number>
ASSAY_INLINE void require_divisible(Number left, Number right) {
  if (right == 0 || (right == -1 && left == std::numeric_limits<Number>::min())) [[unlikely]] {
    fail(Fate::RunTimeError, "{} is divided by {}", left, right);
  }
}

ASSAY_INLINE Value quotient(std::int64_t left, std::int64_t right) {
  require_divisible(left, right);
  return integer(left / right);
}

/// PChecker's `%` and indexes see only the low 32 bits.
ASSAY_INLINE Value remainder(std::int64_t left, std::int64_t right) {
  require_divisible(static_cast<std::int32_t>(left), static_cast<std::int32_t>(right));
  return integer(static_cast<std::int32_t>(left) % static_cast<std::int32_t>(right));
}

ASSAY_INLINE std::size_t position(const Value& index, std::size_t size, std::size_t beyond = 0) {
  const auto at = static_cast<std::uint32_t>(index.bits);
  if (at >= size + beyond) [[unlikely]] {
    fail(Fate::RunTimeError, "the index {} is out of range for a size of {}", index.bits, size);
  }
  return at;
}

ASSAY_INLINE bool is_in_order(std::int64_t left, std::int64_t right, std::uint8_t orders) {
  return (orders >> (static_cast<int>(left >= right) + static_cast<int>(left > right)) & 1) != 0;
}

bool is_in_order(const Value& left, const Value& right, std::uint8_t orders) {
  const std::partial_ordering order =
      left.tag == Tag::Float ? left.real() <=> right.real() : left.text() <=> right.text();
  return (orders & (std::is_lt(order)   ? IfLess
                    : std::is_eq(order) ? IfEqual
                    : std::is_gt(order) ? IfGreater
                                        : IfUnordered)) != 0;
}

Value real(std::uint8_t operation, double left, double right) {
  const std::array results{left + right, left - right, left * right, left / right,
                           operation == 4 ? std::fmod(left, right) : 0};
  return Value::of(results.at(operation));
}

Value converted(const Value& number, Tag to) {
  constexpr double limit = 0x1p63;
  return to == Tag::Float
             ? Value::of(static_cast<double>(number.bits))
             : integer(std::abs(number.real()) < limit ? static_cast<std::int64_t>(number.real())
                                                       : INT64_MIN);
}

/// .NET takes no null for a key.
ASSAY_INLINE Value* find_in(Heap& heap, const Value& collection, const Value& item) {
  return heap.find(present(collection), collection.tag == Tag::Map ? present(item) : item);
}

ASSAY_INLINE Value& open(Heap& heap, Value& holder, const Instruction& in) {
  Object& object = heap.writable(present(holder));
  if (in.detail != 0) {
    object.has_holes = holder.keeps_holes = true;
  }
  return holder;
}

/// False if there is no next item.
ASSAY_INLINE bool step_through(Heap& heap, const Instruction& in, const Bases& bases) {
  Value* collection = &present(cell(bases, in.b));
  std::int64_t& count = collection[1].bits;
  if (count >= collection->object().size) {
    return false;
  }
  heap.store(cell(bases, in.c), Heap::copy(checked(collection->items()[count++], in.tag)));
  return true;
}

ASSAY_INLINE Value pack(Heap& heap, const Instruction& in, const Bases& bases,
                        std::span<const Operand> fields) {
  const Value tuple = heap.make(in.tag, fields.size(), in.c);
  std::ranges::transform(fields, tuple.object().items(),
                         [&](Operand field) { return take(bases, field); });
  return tuple;
}

}  // namespace

Value* Runner::push_frame(Machine& machine, const Function& function) {
  const std::size_t base =
      machine.frames.empty()
          ? 0
          : machine.frames.back().base + machine.frames.back().function->frame.size();
  if (machine.frames.size() >= deepest_calls) [[unlikely]] {
    fail(Fate::Limit, "calls nest past the limit of {}", machine.frames.size());
  }
  // A frame takes about as much as two cells.
  if (const std::size_t cells = base + function.frame.size() + 2 * machine.frames.size();
      cells > machine.most_cells) {
    heap_.charge((cells - std::exchange(machine.most_cells, cells)) * sizeof(Value));
  }
  if (machine.stack.size() < base + function.frame.size()) {
    machine.stack.resize(base + function.frame.size());
  }
  machine.frames.push_back({&function, function.code.data(), base});
  Value* registers = machine.stack.data() + base;
  std::ranges::copy(function.frame, registers);
  return registers;
}

void Runner::pop_frame(Machine& machine) {
  const Frame& frame = machine.frames.back();
  for (const Value& value :
       std::span(machine.stack).subspan(frame.base, frame.function->frame.size())) {
    heap_.release(value);
  }
  machine.frames.pop_back();
}

inline void Runner::call(Machine& machine, const Instruction& in, Bases& bases) {
  meter_.spend();
  const Frame caller = machine.frames.back();
  Value* parameter = push_frame(machine, program_.functions[in.b]);
  bases[0] = bases[3] = machine.stack.data() + caller.base;
  for (const Operand argument : caller.function->list(in.c)) {
    *parameter++ = take(bases, argument);
  }
}

inline bool Runner::give_back(Machine& machine, Value result) {
  pop_frame(machine);
  if (machine.frames.empty()) {
    heap_.release(result);
    machine.phase = machine.after;
    return false;
  }
  Frame& caller = machine.frames.back();
  heap_.store(machine.stack[caller.base + index_of(caller.at++->a)], result);
  return true;
}

inline Value& Runner::field_of(const Value& whole, const Instruction& in) const {
  Object& object = present(whole).object();
  std::size_t at = in.c;
  if (object.shape != in.d || at >= object.size) [[unlikely]] {
    const std::vector<std::string_view>& names = program_.shapes[object.shape];
    const std::string wanted =
        in.d == 0 ? std::to_string(at) : std::string(program_.shapes[in.d][at]);
    at = in.d == 0 ? at : std::ranges::find(names, wanted) - names.begin();
    if (at >= object.size) {
      fail(Fate::RunTimeError, "a tuple that was cast has no field {}", wanted);
    }
  }
  return object.items()[at];
}

inline Value& Runner::item_of(const Value& whole, const Value& key) {
  if (present(whole).tag != Tag::Map) {
    return whole.items()[position(key, whole.object().size)];
  }
  Value* found = find_in(heap_, whole, key);
  if (found == nullptr) [[unlikely]] {
    fail(Fate::RunTimeError, "the map has no key {}", text_of(key));
  }
  return found[1];
}

void Runner::write(Value& place, const Instruction& in, const Bases& bases) {
  const Value& key = cell(bases, in.opcode == Opcode::Include ? in.b : in.c);
  if (present(place).tag == Tag::Seq) {
    const std::size_t at = position(key, place.object().size, in.opcode == Opcode::Insert ? 1 : 0);
    if (in.opcode == Opcode::Remove) {
      heap_.erase(place, at);
    } else if (in.opcode == Opcode::Insert) {
      heap_.insert_at(place, at, std::array{take(bases, in.b)});
    } else {
      heap_.store(heap_.writable(place).items()[at], take(bases, in.b));
    }
    return;
  }
  const Value* found = find_in(heap_, place, key);
  if (found == nullptr && in.opcode == Opcode::Include) {
    present(key);
    heap_.add_entry(place, std::array{take(bases, in.b)});
  } else if (found == nullptr && in.opcode != Opcode::Remove) {
    heap_.add_entry(place, std::array{take(bases, in.c), take(bases, in.b)});
  } else if (found != nullptr && in.opcode == Opcode::Insert) {
    fail(Fate::RunTimeError, "the map already has the key {}", text_of(key));
  } else if (found != nullptr && in.opcode == Opcode::Remove) {
    heap_.erase(place, found - place.object().items());
  } else if (found != nullptr && in.opcode == Opcode::StoreAt) {
    const std::size_t at = found - place.object().items();
    heap_.store(heap_.writable(place).items()[at + 1], take(bases, in.b));
  }
}

Value Runner::choose(Machine& machine, const Value& among) {
  const bool is_number = present(among).tag == Tag::Int;
  const std::int64_t count =
      is_number ? among.bits : static_cast<std::int64_t>(among.object().size / stride_of(among));
  if (count > most_choices || count < (is_number ? 0 : 1)) {
    fail(Fate::RunTimeError, "`choose` is given {} choices, and takes from 1 to {}", count,
         most_choices);
  }
  const std::uint32_t choice =
      decide(std::max(static_cast<std::uint32_t>(count), 1U), Decision::Kind::Number);
  const Value chosen =
      is_number ? integer(choice) : Heap::copy(among.items()[choice * stride_of(among)]);
  if (is_tracing()) {
    log(Logged::Choose, machine, nullptr, text_of(chosen), machine.span());
  }
  return chosen;
}

Value Runner::compute(Machine& machine, const Instruction& in, const Bases& bases) {
  const Value& operand = cell(bases, in.b);
  switch (in.opcode) {
    case Opcode::Concatenate:
      return heap_.text(std::string(operand.text()) += cell(bases, in.c).text());
    case Opcode::Narrow:
      if (!program_.permissions[in.c].is_subset_of(
              program_.permissions[present(operand).permission])) {
        fail(Fate::RunTimeError,
             "{} does not receive all the events of the interface that it is turned into",
             text_of(operand));
      }
      return {.bits = operand.bits, .permission = in.c, .tag = Tag::Machine};
    case Opcode::Columns: {
      const Value column = heap_.make(Tag::Seq, present(operand).object().size / 2);
      meter_.spend(column.object().size);
      for (std::size_t at = 0; at < column.object().size; ++at) {
        column.items()[at] = Heap::copy(present(operand.items()[2 * at + in.detail]));
      }
      return column;
    }
    case Opcode::Format: {
      const std::span<const Operand> arguments = machine.frames.back().function->list(in.c);
      const auto append = [&](std::size_t number, std::string& out) {
        append_text(cell(bases, arguments[number]), out, 0);
      };
      return heap_.text(fill_pattern(operand.text(), append).value_or(""));
    }
    case Opcode::Choose: {
      Value chosen = choose(machine, operand);
      return checked(chosen, in.tag);
    }
    default: {
      const Value truth = Value::of(Tag::Bool, std::int64_t{decide(2, Decision::Kind::Coin)});
      if (is_tracing()) {
        log(Logged::Choose, machine, nullptr, text_of(truth), machine.span());
      }
      return truth;
    }
  }
}

bool Runner::communicate(Machine& machine, const Instruction& in, const Bases& bases) {
  const auto message = [&] {
    if (cell(bases, in.b).tag == Tag::Null) {
      fail(Fate::RunTimeError, "the event is null");
    }
    return Message{take(bases, in.c), static_cast<std::uint32_t>(cell(bases, in.b).bits),
                   in.opcode == Opcode::Send ? machine.id : 0};
  };
  switch (in.opcode) {
    case Opcode::Send:
      send(machine, cell(bases, in.a), message());
      return false;
    case Opcode::Create:
      machine.passing.payload = take(bases, in.c);
      machine.phase = Phase::Create;
      return false;
    case Opcode::Receive:
      receive(machine);
      return false;
    case Opcode::Goto:
      heap_.store(machine.goto_payload, take(bases, in.c));
      machine.next_state = &machine.type->states[in.b];
      machine.with = nullptr;
      abandon_handler(machine, Phase::Exit, {});
      return false;
    case Opcode::Raise:
    case Opcode::Announce: {
      const Message own = message();
      if (is_tracing()) {
        log(in.opcode == Opcode::Raise ? Logged::Raise : Logged::Announce, machine, nullptr,
            text_of(own), machine.span());
      }
      if (in.opcode == Opcode::Raise) {
        abandon_handler(machine, Phase::Handle, own);
        return false;
      }
      announce(machine, own);
      heap_.release(own.payload);
      return true;
    }
    case Opcode::Print:
      log(Logged::Print, machine, nullptr, text_of(cell(bases, in.b)), machine.span());
      return true;
    case Opcode::Fail:
      fail(Fate::Assertion, "an assertion fails{}{}",
           cell(bases, in.b).tag == Tag::Null ? "" : ": ", text_of(cell(bases, in.b)));
    default:
      fail(Fate::Foreign, "it reaches the foreign function {}, which has no body in P",
           machine.frames.back().function->name);
  }
}

void Runner::execute(Machine& machine) {
  Heap& heap = heap_;
  Bases bases{nullptr, machine.fields.data(), constants_.data(), nullptr};
  Frame* frame = nullptr;
  const Instruction* first = nullptr;
  const Instruction* next = nullptr;
  Value* place = nullptr;
  const auto load = [&] {
    frame = &machine.frames.back();
    first = frame->function->code.data();
    next = frame->at;
    bases[0] = bases[3] = machine.stack.data() + frame->base;
  };
  const auto at = [&](Operand operand) -> Value& { return cell(bases, operand); };
  const auto bits = [&](Operand operand) {
    return static_cast<std::uint64_t>(cell(bases, operand).bits);
  };
  for (load();;) {
    const Instruction& in = *(frame->at = next++);
    const auto jump_if = [&](bool is_taken) { next = is_taken ? first + in.a : next; };
    const auto set = [&](Value value) { heap.store(cell(bases, in.a), value); };
    switch (in.opcode) {
        // clang-format off
      case Opcode::Jump: meter_.spend(); jump_if(true); break;
      case Opcode::JumpIf: jump_if(bits(in.b) == in.detail); break;
      case Opcode::JumpIfInts: jump_if(is_in_order(at(in.b).bits, at(in.c).bits, in.detail)); break;
      case Opcode::JumpIfOrdered: jump_if(is_in_order(at(in.b), at(in.c), in.detail)); break;
      case Opcode::JumpIfEqual: jump_if(heap.equal(at(in.b), at(in.c)) == (in.detail != 0)); break;
      case Opcode::JumpIfIn: jump_if((find_in(heap, at(in.c), at(in.b)) != nullptr) == (in.detail != 0)); break;
      case Opcode::JumpUnlessTracing: jump_if(!is_tracing()); break;
      case Opcode::Mark: visit(in.a); break;
      case Opcode::Next: jump_if(!step_through(heap, in, bases)); break;
      case Opcode::Copy: set(take(bases, in.b)); break;
      case Opcode::Check: checked(at(in.b), in.tag); break;
      case Opcode::Add: set(integer(bits(in.b) + bits(in.c))); break;
      case Opcode::Subtract: set(integer(bits(in.b) - bits(in.c))); break;
      case Opcode::Multiply: set(integer(bits(in.b) * bits(in.c))); break;
      case Opcode::Divide: set(quotient(at(in.b).bits, at(in.c).bits)); break;
      case Opcode::Remainder: set(remainder(at(in.b).bits, at(in.c).bits)); break;
      case Opcode::Real: set(real(in.detail, at(in.b).real(), at(in.c).real())); break;
      case Opcode::Convert: set(converted(at(in.b), in.tag)); break;
      case Opcode::Size: set(integer(present(at(in.b)).object().size / stride_of(at(in.b)))); break;
      case Opcode::Pack: set(pack(heap, in, bases, frame->function->list(in.b))); break;
      case Opcode::Field: set(Heap::borrow(checked(field_of(at(in.b), in), in.tag))); break;
      case Opcode::Index: set(Heap::borrow(checked(item_of(at(in.b), at(in.c)), in.tag))); break;
      case Opcode::Open: place = &at(in.a); break;
      case Opcode::OpenField: place = &checked(field_of(open(heap, *place, in), in), in.tag); break;
      case Opcode::OpenIndex: place = &checked(item_of(open(heap, *place, in), at(in.c)), in.tag); break;
      case Opcode::Store: heap.store(*place, take(bases, in.b)); break;
      case Opcode::Call: call(machine, in, bases); load(); break;
      // clang-format on
      case Opcode::StoreAt:
      case Opcode::Insert:
      case Opcode::Include:
      case Opcode::Remove:
        write(*place, in, bases);
        break;
      case Opcode::Concatenate:
      case Opcode::Narrow:
      case Opcode::Columns:
      case Opcode::Format:
      case Opcode::Choose:
      case Opcode::Toss:
        set(compute(machine, in, bases));
        break;
      case Opcode::Return:
        if (!give_back(machine, take(bases, in.b))) {
          return;
        }
        load();
        break;
      default:
        if (!communicate(machine, in, bases)) {
          return;
        }
    }
  }
}

}  // namespace assay::p
