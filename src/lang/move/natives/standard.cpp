// move-stdlib, and the parts of aptos-stdlib that look at values and types.
#include <algorithm>
#include <boost/nowide/utf/utf.hpp>

#include "lang/move/natives/bcs.h"
#include "lang/move/natives/format.h"
#include "lang/move/natives/table.h"

namespace assay::move {
namespace {

constexpr std::size_t most_output = 1 << 20;
constexpr std::uint64_t test_chain = 4;

// Abort codes, as the Move sources name them.
constexpr std::uint64_t index_out_of_bounds = 1;
constexpr std::uint64_t expected_struct = 1;
constexpr std::uint64_t bad_bytes = 0x10001;
constexpr std::uint64_t arguments_mismatch = 1;
constexpr std::uint64_t invalid_format = 2;

constexpr Style debug_style{.has_type_tags = true, .is_one_line = false};

void move_range(NativeCall& call) {
  Value& from = call.target(0);
  Value& to = call.target(3);
  const std::uint64_t start = call[1].bits;
  const std::uint64_t count = call[2].bits;
  const std::uint64_t position = call[4].bits;
  if (start > from.size || count > from.size - start || position > to.size) {
    abort_with(index_out_of_bounds);
  }
  call.machine.meter().spend((from.size - start + to.size - position) / 8);
  call.heap.reserve(to, to.size + count);
  const std::span<Value> moved = from.items().subspan(start, count);
  std::ranges::copy_backward(to.items().subspan(position), to.pointer() + to.size + count);
  std::ranges::copy(moved, to.pointer() + position);
  std::ranges::copy(from.items().subspan(start + count), moved.begin());
  from.size -= static_cast<std::uint32_t>(count);
  to.size += static_cast<std::uint32_t>(count);
}

void is_char_boundary(NativeCall& call) {
  const Value& bytes = call.target(0);
  const std::uint64_t at = call[1].bits;
  call.give_truth(at == 0 || at == bytes.size ||
                  (at < bytes.size && (bytes[at].bits & 0xC0) != 0x80));
}

void sub_string(NativeCall& call) {
  const std::string text = call.heap.text(call.target(0));
  if (call[2].bits < call[1].bits || call[2].bits > text.size()) {
    abort_with(index_out_of_bounds);
  }
  call.give_bytes(std::string_view(text).substr(call[1].bits, call[2].bits - call[1].bits));
}

void index_of(NativeCall& call) {
  const std::string text = call.heap.text(call.target(0));
  const std::string part = call.heap.text(call.target(1));
  const auto* found =
      static_cast<const char*>(memmem(text.data(), text.size(), part.data(), part.size()));
  call.give({found == nullptr ? text.size() : static_cast<std::uint64_t>(found - text.data())});
}

void create_signers(NativeCall& call) {
  Value signers = call.heap.list(0);
  for (std::uint64_t index = 0; index < call[0].bits; ++index) {
    const Integer address = address_from_bytes(to_bytes(Integer::of(index), Width::U256));
    call.heap.push(signers, call.heap.list_of({call.heap.number(address)}));
  }
  call.give(signers);
}

void compare(NativeCall& call) {
  const std::strong_ordering order = call.heap.compare(call.target(0), call.target(1));
  call.give(call.heap.list(0, std::is_lt(order) ? 0 : std::is_eq(order) ? 1 : 2));
}

void from_bytes(NativeCall& call) {
  const std::optional<Value> value = deserialise(call.machine, call.text(0), call.types[0]);
  if (!value) {
    abort_with(bad_bytes);
  }
  call.give(*value);
}

/// `Option` was a struct around a vector before it became an enum.
void constant_serialised_size(NativeCall& call) {
  const auto size = constant_size(call.machine, call.types[0]);
  const Value content = size ? call.heap.list_of({Value{*size}}) : call.heap.list(0);
  Value as_enum = content;
  as_enum.variant = size ? 1 : 0;
  call.give(call.function.result->structure->is_enum ? as_enum : call.heap.list_of({content}));
}

void print(NativeCall& call, std::string_view text) {
  std::string& output = call.world.output;
  if (output.size() <= most_output) {
    output += fmt::format("[debug] {}\n", text.substr(0, most_output));
    output += output.size() > most_output ? "[the rest is past the limit of 1 MiB]\n" : "";
  }
}

std::string stack_trace(NativeCall& call) {
  std::string text = "Call Stack:";
  const std::vector<Failure::Call> calls = call.machine.trace();
  for (std::size_t depth = 0; depth + 1 < calls.size(); ++depth) {
    text +=
        fmt::format("\n    [{}] {}", depth, full_name(*calls[calls.size() - 1 - depth].function));
  }
  call.machine.meter().spend(text.size());
  return text;
}

void format(NativeCall& call) {
  const Style style{call[1].bits != 0, call[2].bits != 0, call[3].bits != 0, call[4].bits != 0};
  call.give_string(format_value(call.machine, call.target(0), call.types[0], style));
}

void format_list(NativeCall& call) {
  const std::string pattern = call.heap.text(call.target(0));
  const Value* list = &call.target(1);
  const Type* type = call.types[0];
  const auto require = [&](std::string_view name, std::size_t fields) {
    if (type->structure == nullptr || !type->structure->module->is_standard("string_utils") ||
        type->structure->name.text() != name || list->size != fields) {
      abort_with(arguments_mismatch);
    }
  };
  if (!is_utf8(pattern)) {
    abort_with(invalid_format);
  }
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view pair = std::string_view(pattern).substr(at, 2);
    if (pair[0] != '{' && pair[0] != '}') {
      text += pair[0];
      continue;
    }
    ++at;
    if (pair == "{{" || pair == "}}") {
      text += pair[0];
    } else if (pair == "{}") {
      require("Cons", 2);
      const std::span<const Field> fields = type->structure->variants[list->variant].fields;
      text += format_value(call.machine, (*list)[0], field_type(call.machine, type, fields[0]),
                           {.has_type_tags = true});
      type = field_type(call.machine, type, fields[1]);
      list = &(*list)[1];
    } else {
      abort_with(invalid_format);
    }
  }
  require("NIL", 0);
  call.give_string(text);
}

void type_of(NativeCall& call) {
  const Struct* structure = call.types[0]->structure;
  if (structure == nullptr) {
    abort_with(expected_struct);
  }
  call.give(call.heap.list_of(
      {call.heap.number(structure->module->numeric_address),
       call.heap.bytes(structure->module->name.text()),
       call.heap.bytes(
           fmt::format("{}{}", structure->name, type_arguments_tag(call.types[0]->arguments)))}));
}

std::string serialised(NativeCall& call) {
  return serialise(call.machine, call.target(0), call.types[0]);
}

constexpr std::array rows = std::to_array<NativeRow>({
    {"vector::move_range", "*![A],u64,u64,![A],u64:", move_range},
    {"signer::borrow_address", "&signer:&address",
     [](NativeCall& call) { call.give(Value::to(&call.target(0)[0])); }},
    {"bcs::to_bytes", "*&A:[u8]", [](NativeCall& call) { call.give_bytes(serialised(call)); }},
    {"bcs::serialized_size", "*&A:u64",
     [](NativeCall& call) { call.give({serialised(call).size()}); }},
    {"bcs::constant_serialized_size", "*:{[u64]}", constant_serialised_size},
    {"bcs::constant_serialized_size", "*:{|u64}", constant_serialised_size},
    {"string::internal_check_utf8", "&[u8]:bool",
     [](NativeCall& call) { call.give_truth(is_utf8(call.heap.text(call.target(0)))); }},
    {"string::internal_is_char_boundary", "&[u8],u64:bool", is_char_boundary},
    {"string::internal_sub_string", "&[u8],u64,u64:[u8]", sub_string},
    {"string::internal_index_of", "&[u8],&[u8]:u64", index_of},
    {"mem::swap", "*!A,!A:", [](NativeCall& call) { std::swap(call.target(0), call.target(1)); }},
    {"cmp::compare", "*&A,&A:{||}", compare},
    {"unit_test::create_signers_for_testing", "u64:[signer]", create_signers},
    {"from_bcs::from_bytes", "*[u8]:A", from_bytes},
    {"util::from_bytes", "*[u8]:A", from_bytes},
    {"debug::native_print",
     "{[u8]}:", [](NativeCall& call) { print(call, call.heap.text(call[0][0])); }},
    {"debug::native_stack_trace", ":{[u8]}",
     [](NativeCall& call) { call.give_string(stack_trace(call)); }},
    {"debug::print", "*&A:",
     [](NativeCall& call) {
       print(call, format_value(call.machine, call.target(0), call.types[0], debug_style));
     }},
    {"debug::print_stack_trace", ":", [](NativeCall& call) { print(call, stack_trace(call)); }},
    {"string_utils::native_format", "*&A,bool,bool,bool,bool:{[u8]}", format},
    {"string_utils::native_format_list", "*&[u8],&A:{[u8]}", format_list},
    {"type_info::type_of", "*:{address,[u8],[u8]}", type_of},
    {"type_info::type_name", "*:{[u8]}",
     [](NativeCall& call) { call.give_string(type_tag(call.types[0])); }},
    {"type_info::chain_id_internal", ":u8", [](NativeCall& call) { call.give({test_chain}); }},
});

}  // namespace

bool is_utf8(std::string_view bytes) {
  namespace utf = boost::nowide::utf;
  for (const auto* at = bytes.begin(); at != bytes.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, bytes.end()))) {
      return false;
    }
  }
  return true;
}

std::span<const NativeRow> standard_natives() { return rows; }

}  // namespace assay::move
