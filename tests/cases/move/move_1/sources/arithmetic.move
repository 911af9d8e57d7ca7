module 0x42::arithmetic {
    const WIDE: u256 = (1 << 255) - 1 + (1 << 255);
    const FOLDED: u64 = (7 * 6 + (300u16 as u64)) % 100;
    const TABLE: vector<vector<u8>> = vector[b"a\n\x41", x"00fF"];

    // So that nothing is folded.
    fun id<T>(value: T): T { value }

    #[test]
    fun each_width_reaches_its_greatest_value() {
        assert!(id(254u8) + 1 == 0xFF, 1);
        assert!(id(65534u16) + 1 == 0xFFFF, 2);
        assert!(id(65535u32) * 65537 == 0xFFFF_FFFF, 3);
        assert!(id(4294967295u64) * 4294967297 == 18446744073709551615, 4);
        assert!(id(18446744073709551615u128) * 18446744073709551617 == 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, 5);
        assert!(id((1u256 << 128) - 1) * ((1 << 128) + 1) == WIDE, 6);
    }

    #[test]
    fun wide_division_carries_between_words() {
        assert!(id(WIDE) / 1000000000000000000000000000000000000007 == 115792089237316195423570985008687907852, 1);
        assert!(id(1u128 << 64) - 1 == 18446744073709551615, 2);
        assert!(id(1u256 << 200) % 1000003 == 973692, 3);
    }

    #[test]
    fun a_left_shift_drops_high_bits() {
        assert!(id(0xFFu8) << 4 == 0xF0, 1);
        assert!(id(3u64) << 63 == 1 << 63, 2);
        assert!(id(WIDE) << 255 >> 255 == 1, 3);
    }

    #[test]
    fun operators_bind_in_their_order() {
        assert!(id(2) + 3 * 4 == 14, 1);
        assert!(id(1) << 2 + 1 == 8, 2);
        assert!(id(1) | 6 ^ 3 & 2 == 5, 3);
        assert!(id(20) - 5 - 3 == 12, 4);
        assert!(id(true) || false && false, 5);
    }

    #[test]
    fun constants_are_folded() {
        assert!(FOLDED == 42, 1);
        assert!(TABLE == vector[vector[97, 10, 65], vector[0, 255]], 2);
    }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun a_sum_overflows() { id(255u8) + 1; }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun a_wide_product_overflows() { id(1u256 << 128) * (1 << 128); }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun a_difference_underflows() { id(0u128) - 1; }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun a_remainder_by_zero_fails() { 1 % id(0); }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun a_shift_by_the_width_fails() { 1u32 >> id(32); }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun a_cast_does_not_truncate() { (id(256) as u8); }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun a_literal_is_a_u64() { id(18446744073709551615) + 1; }
}
