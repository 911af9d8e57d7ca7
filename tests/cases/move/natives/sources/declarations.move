// The natives, with only the layouts that assay matches them by.
module std::string {
    struct String has copy, drop, store { bytes: vector<u8> }

    public fun utf8(bytes: vector<u8>): String { String { bytes } }
    native public fun internal_check_utf8(bytes: &vector<u8>): bool;
    native public fun internal_is_char_boundary(bytes: &vector<u8>, at: u64): bool;
    native public fun internal_sub_string(bytes: &vector<u8>, from: u64, to: u64): vector<u8>;
    native public fun internal_index_of(bytes: &vector<u8>, part: &vector<u8>): u64;
}

module std::bcs {
    native public fun to_bytes<T>(value: &T): vector<u8>;
    native public fun serialized_size<T>(value: &T): u64;
}

module std::from_bcs {
    native public fun from_bytes<T>(bytes: vector<u8>): T;
}

module std::hash {
    native public fun sha2_256(bytes: vector<u8>): vector<u8>;
    native public fun sha3_256(bytes: vector<u8>): vector<u8>;
}

module std::aptos_hash {
    native public fun keccak256(bytes: vector<u8>): vector<u8>;
    native public fun sip_hash(bytes: vector<u8>): u64;
    native public fun sha2_512_internal(bytes: vector<u8>): vector<u8>;
    native public fun sha3_512_internal(bytes: vector<u8>): vector<u8>;
    native public fun ripemd160_internal(bytes: vector<u8>): vector<u8>;
    native public fun blake2b_256_internal(bytes: vector<u8>): vector<u8>;
}

module std::ed25519 {
    native public fun public_key_validate_internal(key: vector<u8>): bool;
    native public fun signature_verify_strict_internal(signature: vector<u8>, key: vector<u8>, message: vector<u8>): bool;
    native public fun generate_keys_internal(): (vector<u8>, vector<u8>);
    native public fun sign_internal(secret: vector<u8>, message: vector<u8>): vector<u8>;
}

module std::secp256k1 {
    native public fun ecdsa_recover_internal(digest: vector<u8>, id: u8, signature: vector<u8>): (vector<u8>, bool);
}

module std::mem {
    native public fun swap<T>(one: &mut T, other: &mut T);
}

module std::debug {
    native public fun print<T>(value: &T);
}

module std::string_utils {
    native public fun native_format<T>(value: &T, tags: bool, long: bool, one_line: bool, suffixes: bool): std::string::String;
}

module std::type_info {
    native public fun type_name<T>(): std::string::String;
}

module std::create_signer {
    native public fun create_signer(owner: address): signer;
}

module std::event {
    native public fun write_module_event_to_store<T: drop + store>(event: T);
    native public fun emitted_events<T: drop + store>(): vector<T>;
}

module std::object {
    native public fun exists_at<T: key>(owner: address): bool;
    native public fun create_user_derived_object_address_impl(source: address, from: address): address;
}

module std::transaction_context {
    native public fun generate_unique_address(): address;
}

module std::table {
    struct Table<phantom K, phantom V> has drop { handle: address }
    struct Box<V> has drop { value: V }

    public fun new<K, V>(): Table<K, V> { Table { handle: new_table_handle<K, V>() } }
    public fun add<K, V>(self: &mut Table<K, V>, key: K, value: V) { add_box<K, V, Box<V>>(self, key, Box { value }) }
    public fun at<K, V>(self: &mut Table<K, V>, key: K): &mut V { &mut borrow_box_mut<K, V, Box<V>>(self, key).value }
    public fun has<K, V>(self: &Table<K, V>, key: K): bool { contains_box<K, V, Box<V>>(self, key) }
    public fun take<K, V: drop>(self: &mut Table<K, V>, key: K): V { let Box { value } = remove_box<K, V, Box<V>>(self, key); value }

    native fun new_table_handle<K, V>(): address;
    native fun add_box<K, V, B>(table: &mut Table<K, V>, key: K, box: Box<V>);
    native fun borrow_box_mut<K, V, B>(table: &mut Table<K, V>, key: K): &mut Box<V>;
    native fun contains_box<K, V, B>(table: &Table<K, V>, key: K): bool;
    native fun remove_box<K, V, B>(table: &mut Table<K, V>, key: K): Box<V>;
}

module std::aggregator_v2 {
    struct Aggregator<T> has drop { value: T, most: T }

    native public fun create_aggregator<T>(most: T): Aggregator<T>;
    native public fun try_add<T>(self: &mut Aggregator<T>, amount: T): bool;
    native public fun try_sub<T>(self: &mut Aggregator<T>, amount: T): bool;
    native public fun read<T>(self: &Aggregator<T>): T;
}

module std::function_info {
    use std::string::{String, utf8};

    struct FunctionInfo has drop { owner: address, home: String, name: String }

    public fun new(owner: address, home: vector<u8>, name: vector<u8>): FunctionInfo {
        FunctionInfo { owner, home: utf8(home), name: utf8(name) }
    }
}

module std::dispatchable_fungible_asset {
    native public fun dispatchable_derived_balance(amount: u64, target: &std::function_info::FunctionInfo): u64;
}

module std::features {
    const NEWEST: u64 = 9;

    struct Features has key { bits: vector<u8> }

    public fun bits(): vector<u8> { Features[@std].bits }
}
