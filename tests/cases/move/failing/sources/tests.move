// Each test follows the reason that assay gives for it.
#[test_only]
module 0x42::tests {
    use 0x42::bank;

    const EOWN: u64 = 2;

    // fail: it aborted in 0x42::bank with ELOW_BALANCE, code 2
    #[test]
    fun overdraws() { bank::pay(1, 5); }

    // fail: it aborted in 0x42::bank with ECLOSED, code 196613 (0x30005)
    #[test]
    fun aborts_with_a_category() { bank::close() }

    // fail: it aborted in 0x42::tests with code 2
    #[test]
    fun aborts_with_a_literal() { assert!(bank::pay(9, 1) == 0, 2) }

    // fail: (status 4017, in 0x42::bank)
    #[test]
    fun underflows() { bank::pay(5, 5); }

    // fail: index 3 is past the end of a vector of length 1
    #[test]
    fun reads_past_the_end() { let items = vector[1]; items[3] = 0 }

    // fail: it did not fail, but it has #[expected_failure]
    #[test, expected_failure]
    fun does_not_fail() {}

    // fail: code 2, but it has #[expected_failure(abort_code = 3)]
    #[test, expected_failure(abort_code = 3)]
    fun has_another_code() { bank::pay(1, 5); }

    // fail: but it has #[expected_failure(abort_code = 2, location = Self)]
    #[test, expected_failure(abort_code = 2, location = Self)]
    fun has_another_location() { bank::pay(1, 5); }

    // fail: but it has #[expected_failure(abort_code = EOWN)]
    #[test, expected_failure(abort_code = EOWN)]
    fun has_the_constant_of_another_module() { bank::pay(1, 5); }

    // fail: but it has #[expected_failure(arithmetic_error, location = bank)]
    #[test, expected_failure(arithmetic_error, location = bank)]
    fun has_another_kind() { bank::pay(1, 5); }

    // fail: minor status 2, in 0x42::tests), but it has
    #[test, expected_failure(vector_error, minor_status = 1, location = Self)]
    fun has_another_minor_status() { vector<u8>[].pop_back(); }

    // fail: minor status 2, in 0x42::tests), but it has
    #[test, expected_failure(vector_error, location = Self)]
    fun has_no_minor_status() { vector<u8>[].pop_back(); }
}
