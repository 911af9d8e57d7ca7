// Each test follows the reason that assay gives for it.
module 0x1::bls12381 {
    native public fun validate_pubkey_internal(key: vector<u8>): bool;
}

module 0x42::limits {
    fun descend(depth: u64): u64 { if (depth == 0) 0 else descend(depth - 1) + 1 }
    native fun of_its_own();

    // fail: it reached the limit of 3000000 steps
    #[test]
    fun loops() { loop {} }

    // fail: steps (status 4002, in 0x42::limits), but it has #[expected_failure]
    #[test, expected_failure]
    fun a_limit_is_no_expected_failure() { loop {} }

    #[test, expected_failure(out_of_gas, location = Self)]
    fun the_step_limit_stands_for_gas() { loop {} }

    #[test]
    fun recurses_within_the_limit() { assert!(descend(1000) == 1000) }

    // fail: its calls nest past the limit of 1024
    #[test]
    fun recurses() { descend(2000); }

    // fail: its values need more than the limit of 2 MiB
    #[test]
    fun grows_a_vector() { let items = vector[]; loop items.push_back(1) }

    // fail: MiB (status 4028, in 0x42::limits), but it has #[expected_failure]
    #[test, expected_failure]
    fun copies_a_vector() {
        let (row, rows) = (b"0123456789012345678901234567890123456789", vector[]);
        loop rows.push_back(copy row)
    }

    #[test]
    fun frees_what_it_drops() {
        for (i in 0..50000) { let items = vector[i, i, i, i, i, i, i, i]; assert!(items[7] == i) }
    }

    // fail: a function value nests past the limit of 128
    #[test]
    fun nests_closures() {
        let f: || has drop = || {};
        loop f = || f();
    }

    // not-run: it reaches the native function 0x1::bls12381::validate_pubkey_internal
    #[test]
    fun reaches_a_missing_native() { 0x1::bls12381::validate_pubkey_internal(b""); }

    // not-run: it reaches the native function 0x42::limits::of_its_own
    #[test, expected_failure]
    fun a_missing_native_is_no_expected_failure() { of_its_own() }

    #[test]
    fun passes_a_missing_native_by() { if (descend(1) == 0) of_its_own() }
}
