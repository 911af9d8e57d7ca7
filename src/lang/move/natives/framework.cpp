// Tables, events, objects, aggregators and the transaction, as they are in an Aptos unit test.
#include <algorithm>

#include "lang/move/natives/bcs.h"
#include "lang/move/natives/table.h"

namespace assay::move {
namespace {

/// The hash of the transaction that a test runs in.
constexpr std::string_view transaction_hash = "\x01";
constexpr std::string_view unique_address_scheme = "\xFB";
constexpr std::string_view derived_address_scheme = "\xFC";
constexpr std::size_t longest_derived_string = 1024;

// Abort codes.
constexpr std::uint64_t key_exists = (100 << 8) + 7;
constexpr std::uint64_t key_not_found = (101 << 8) + 7;
constexpr std::uint64_t aggregator_overflow = 0x20001;
constexpr std::uint64_t aggregator_underflow = 0x20002;
constexpr std::uint64_t unsupported_snapshot = 0x30005;
constexpr std::uint64_t unsupported_aggregator = 0x30007;
constexpr std::uint64_t string_too_long = 0x30008;
constexpr std::uint64_t not_yet_supported = 0x30009;
constexpr std::uint64_t no_transaction = 0x30001;
constexpr std::uint64_t already_requested = 0x30000;
constexpr std::uint64_t not_permissioned = 3;
constexpr std::uint64_t slot_not_found = 2;

std::string little_endian(std::uint64_t number) {
  return to_bytes(Integer::of(number), Width::U64);
}

Value hashed_address(NativeCall& call, std::string_view bytes) {
  call.machine.meter().spend(100);
  return call.heap.number(address_from_bytes(sha3_256(bytes)));
}

void new_table(NativeCall& call) {
  const std::string count = address_to_bytes(Integer::of(call.world.tables_made++)).substr(28);
  call.give(hashed_address(call, std::string(32, '\0') + count));
}

std::string table_key(NativeCall& call) {
  std::string key;
  call.heap.fingerprint(call.target(0)[0], key);
  call.heap.fingerprint(call[1], key);
  return key;
}

auto find_entry(NativeCall& call) {
  const auto found = call.world.table_entries.find(table_key(call));
  // A handle can be made from bytes, and so be another table's.
  if (found == call.world.table_entries.end() || found->second.type != call.types[1]) {
    abort_with(key_not_found);
  }
  return found;
}

void add_entry(NativeCall& call) {
  auto& entries = call.world.table_entries;
  const std::size_t buckets = entries.bucket_count();
  const auto [entry, is_new] = entries.try_emplace(table_key(call));
  if (!is_new) {
    abort_with(key_exists);
  }
  entry->second = {call.types[1], call.heap.box(call.take(2))};
  call.heap.charge(entry->first.size() + (entries.bucket_count() - buckets) * sizeof *entry);
}

void borrow_entry(NativeCall& call) { call.give(Value::to(find_entry(call)->second.cell)); }

void remove_entry(NativeCall& call) {
  const auto entry = find_entry(call);
  call.give(call.heap.unbox(entry->second.cell));
  call.heap.refund(entry->first.size());
  call.world.table_entries.erase(entry);
}

void emit(NativeCall& call, std::string handle, Value event) {
  call.heap.charge(2 * sizeof(World::Event) + handle.size());
  call.world.events.push_back({call.types[0], std::move(handle), event});
}

void give_events(NativeCall& call, std::string_view handle) {
  Value all = call.heap.list(0);
  call.machine.meter().spend(call.world.events.size());
  for (const World::Event& event : call.world.events) {
    if (event.type == call.types[0] && event.handle == handle) {
      call.heap.push(all, call.heap.copy(event.value));
    }
  }
  call.give(all);
}

void events_by_handle(NativeCall& call) {
  const Value& id = call.target(0)[1][0];
  give_events(call, little_endian(id[0].bits) + address_to_bytes(id[1].number()));
}

void derive_address(NativeCall& call) {
  call.give(hashed_address(
      call, fmt::format("{}{}{}", address_to_bytes(call[0].number()),
                        address_to_bytes(call[1].number()), derived_address_scheme)));
}

void unique_address(NativeCall& call) {
  call.give(hashed_address(
      call, fmt::format("{}{}{}", transaction_hash, little_endian(++call.world.addresses_made),
                        unique_address_scheme)));
}

void borrow_slot(NativeCall& call) {
  Value* cell = call.world.resource(call.types[1], call.target(0)[0]);
  if (cell == nullptr) {
    abort_with(slot_not_found);
  }
  call.give(Value::to(cell));
}

void new_aggregator(NativeCall& call) {
  const Value key = hashed_address(call, little_endian(call.world.aggregators_made++));
  call.heap.charge(4 * sizeof(Integer));
  call.give(call.heap.list_of({call.heap.copy(call.target(0)[0][0]), key, call.take(1)}));
}

/// Nothing if the result would pass zero or the limit.
std::optional<Integer> changed(Operator op, const Integer& value, const Value& by,
                               const Value& limit) {
  const auto result = apply(op, Width::U128, value, by.number());
  return result && *result <= limit.number() ? result : std::nullopt;
}

template <Operator Op>
void change_aggregator(NativeCall& call) {
  Integer& value = call.world.aggregators[call.target(0)[1].number()];
  const auto result = changed(Op, value, call[1], call.target(0)[2]);
  if (!result) {
    abort_with(Op == Operator::Add ? aggregator_overflow : aggregator_underflow);
  }
  value = *result;
}

Width element_width(NativeCall& call, std::uint64_t abort_code) {
  const Type* type = call.types[0];
  if (type != types::integer(Width::U64) && type != types::integer(Width::U128)) {
    abort_with(abort_code);
  }
  return type->width;
}

void create_aggregator(NativeCall& call) {
  const Width width = element_width(call, unsupported_aggregator);
  const Value limit =
      call.function.parameters.empty() ? call.heap.number(greatest(width)) : call.take(0);
  call.give(call.heap.list_of({Value{}, limit}));
}

template <Operator Op>
void try_change(NativeCall& call) {
  element_width(call, unsupported_aggregator);
  const Value& aggregator = call.target(0);
  const auto result = changed(Op, aggregator[0].number(), call[1], aggregator[1]);
  if (result) {
    call.heap.store(aggregator[0], call.heap.number(*result));
  }
  call.give_truth(result.has_value());
}

Value first_field(NativeCall& call, std::uint64_t abort_code) {
  element_width(call, abort_code);
  return call.heap.copy(call.target(0)[0]);
}

void create_snapshot(NativeCall& call) {
  element_width(call, unsupported_snapshot);
  call.give(call.heap.list_of({call.take(0)}));
}

void give_derived_string(NativeCall& call, std::string_view text, std::size_t given) {
  if (given > longest_derived_string) {
    abort_with(string_too_long);
  }
  call.give(call.heap.list_of({call.heap.list_of({call.heap.bytes(text)}), call.heap.list(0)}));
}

void concatenate(NativeCall& call) {
  element_width(call, unsupported_snapshot);
  const std::string before = call.heap.text(call[0][0]);
  const std::string after = call.heap.text(call[2][0]);
  give_derived_string(call, before + to_decimal(call.target(1)[0].number()) + after,
                      before.size() + after.size());
}

void request_publish(NativeCall& call) {
  if (!call.function.result->is_unit() || std::exchange(call.world.has_published, true)) {
    abort_with(already_requested);
  }
}

void permission_address(NativeCall& call) {
  if (call.target(0).variant == 0) {
    abort_with(not_permissioned);
  }
  call.give(call.heap.copy(call.target(0)[1]));
}

template <std::uint64_t Code>
void always_abort(NativeCall&) {
  abort_with(Code);
}

void create_signer(NativeCall& call) { call.give(call.heap.list_of({call.take(0)})); }
void give_hash(NativeCall& call) { call.give_bytes(transaction_hash); }
void do_nothing(NativeCall&) {}

constexpr std::array rows = std::to_array<NativeRow>({
    {"create_signer::create_signer", "address:signer", create_signer},
    {"genesis::create_signer", "address:signer", create_signer},
    {"account::create_signer", "address:signer", create_signer},
    {"permissioned_signer::is_permissioned_signer_impl", "&signer:bool",
     [](NativeCall& call) { call.give_truth(call.target(0).variant != 0); }},
    {"permissioned_signer::permission_address", "&signer:address", permission_address},
    {"permissioned_signer::signer_from_permissioned_handle_impl", "address,address:signer",
     [](NativeCall& call) { call.give(call.heap.list_of({call.take(0), call.take(1)}, 1)); }},

    {"table::new_table_handle", "**:address", new_table},
    {"table::add_box", "***!{address},A,{B}:", add_entry},
    {"table::borrow_box", "***&{address},A:&{B}", borrow_entry},
    {"table::borrow_box_mut", "***!{address},A:!{B}", borrow_entry},
    {"table::contains_box", "***&{address},A:bool",
     [](NativeCall& call) { call.give_truth(call.world.table_entries.contains(table_key(call))); }},
    {"table::remove_box", "***!{address},A:{B}", remove_entry},
    {"table::destroy_empty_box", "***&{address}:", do_nothing},
    {"table::drop_unchecked_box", "***{address}:", do_nothing},

    {"event::write_module_event_to_store",
     "*A:", [](NativeCall& call) { emit(call, {}, call.take(0)); }},
    {"event::write_to_event_store",
     "*[u8],u64,A:", [](NativeCall& call) { emit(call, call.text(0), call.take(2)); }},
    {"event::emitted_events", "*:[A]", [](NativeCall& call) { give_events(call, {}); }},
    {"event::emitted_events_by_handle", "*&{u64,{{u64,address}}}:[A]", events_by_handle},

    {"object::exists_at", "*address:bool",
     [](NativeCall& call) {
       call.give_truth(call.world.resource(call.types[0], call[0]) != nullptr);
     }},
    {"object::create_user_derived_object_address_impl", "address,address:address", derive_address},
    {"storage_slot::borrow_storage_slot_resource", "**&{address}:&B", borrow_slot},
    {"storage_slot::borrow_storage_slot_resource_mut", "**!{address}:!B", borrow_slot},

    {"transaction_context::get_txn_hash", ":[u8]", give_hash},
    {"transaction_context::get_script_hash", ":[u8]", give_hash},
    {"transaction_context::generate_unique_address", ":address", unique_address},
    {"transaction_context::monotonically_increasing_counter_internal_for_test_only", ":u128",
     [](NativeCall& call) { call.give({++call.world.counter}); }},
    {"transaction_context::monotonically_increasing_counter_internal", "",
     always_abort<no_transaction>},
    {"transaction_context::sender_internal", "", always_abort<no_transaction>},
    {"transaction_context::secondary_signers_internal", "", always_abort<no_transaction>},
    {"transaction_context::gas_payer_internal", "", always_abort<no_transaction>},
    {"transaction_context::max_gas_amount_internal", "", always_abort<no_transaction>},
    {"transaction_context::gas_unit_price_internal", "", always_abort<no_transaction>},
    {"transaction_context::chain_id_internal", "", always_abort<no_transaction>},
    {"transaction_context::entry_function_payload_internal", "", always_abort<no_transaction>},
    {"transaction_context::multisig_payload_internal", "", always_abort<no_transaction>},
    {"transaction_context::is_encrypted_txn_internal", "", always_abort<no_transaction>},

    {"randomness::is_unbiasable", ":bool", [](NativeCall& call) { call.give_truth(true); }},
    {"randomness::fetch_and_increment_txn_counter", ":[u8]",
     [](NativeCall& call) { call.give_bytes(little_endian(call.world.random_draws++)); }},
    {"code::request_publish", "", request_publish},
    {"code::request_publish_with_allowed_deps", "", request_publish},

    {"aggregator_factory::new_aggregator", "!{{address}},u128:{address,address,u128}",
     new_aggregator},
    {"aggregator::add", "!{address,address,u128},u128:", change_aggregator<Operator::Add>},
    {"aggregator::sub", "!{address,address,u128},u128:", change_aggregator<Operator::Subtract>},
    {"aggregator::read", "&{address,address,u128}:u128",
     [](NativeCall& call) {
       call.give(call.heap.number(call.world.aggregators[call.target(0)[1].number()]));
     }},
    {"aggregator::destroy", "{address,address,u128}:", do_nothing},

    {"aggregator_v2::create_aggregator", "*A:{A,A}", create_aggregator},
    {"aggregator_v2::create_unbounded_aggregator", "*:{A,A}", create_aggregator},
    {"aggregator_v2::try_add", "*!{A,A},A:bool", try_change<Operator::Add>},
    {"aggregator_v2::try_sub", "*!{A,A},A:bool", try_change<Operator::Subtract>},
    {"aggregator_v2::is_at_least_impl", "*&{A,A},A:bool",
     [](NativeCall&
            call) { call.give_truth(std::is_gteq(call.heap.compare(call.target(0)[0], call[1]))); }},
    {"aggregator_v2::read", "*&{A,A}:A",
     [](NativeCall& call) { call.give(first_field(call, unsupported_aggregator)); }},
    {"aggregator_v2::snapshot", "*&{A,A}:{A}",
     [](NativeCall&
            call) { call.give(call.heap.list_of({first_field(call, unsupported_aggregator)})); }},
    {"aggregator_v2::create_snapshot", "*A:{A}", create_snapshot},
    {"aggregator_v2::read_snapshot", "*&{A}:A",
     [](NativeCall& call) { call.give(first_field(call, unsupported_snapshot)); }},
    {"aggregator_v2::read_derived_string", "&{{[u8]},[u8]}:{[u8]}",
     [](NativeCall& call) { call.give(call.heap.copy(call.target(0)[0])); }},
    {"aggregator_v2::create_derived_string", "{[u8]}:{{[u8]},[u8]}",
     [](NativeCall&
            call) { give_derived_string(call, call.heap.text(call[0][0]), call[0][0].size); }},
    {"aggregator_v2::derive_string_concat", "*{[u8]},&{A},{[u8]}:{{[u8]},[u8]}", concatenate},
    {"aggregator_v2::copy_snapshot", "", always_abort<not_yet_supported>},
    {"aggregator_v2::string_concat", "", always_abort<not_yet_supported>},
});

}  // namespace

std::span<const NativeRow> framework_natives() { return rows; }

}  // namespace assay::move
