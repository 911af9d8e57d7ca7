module std::table {
    struct Table<phantom K, phantom V> has store, drop { handle: address }

    native public fun add<K, V>(table: &mut Table<K, V>, key: K, value: V);
    native public fun contains<K, V>(table: &Table<K, V>, key: K): bool;
    native public fun borrow_mut<K, V>(table: &mut Table<K, V>, key: K): &mut V;

    spec Table {
        pragma intrinsic = map,
            map_add_no_override = add,
            map_has_key = contains,
            map_borrow_mut = borrow_mut,
            map_spec_get = get,
            map_spec_has_key = has;
    }
    spec native fun get<K, V>(table: Table<K, V>, key: K): V;
    spec native fun has<K, V>(table: Table<K, V>, key: K): bool;
}
