module 0x42::signed {
    const COLD: i16 = -40 * 2;

    enum Size has drop { Small(u64), Large }

    fun id<T>(value: T): T { value }

    #[test]
    fun division_rounds_towards_zero() {
        assert!(id(-7i8) / 2 == -3 && id(-7i64) % 2 == -1 && id(7i128) % -2 == 1);
        assert!(id(-7i256) / -2 == 3);
    }

    #[test]
    fun each_width_has_its_range() {
        assert!(id(-127i8) - 1 == MIN_I8 && id(32766i16) + 1 == MAX_I16);
        assert!(id(-65536i32) * 32768 == MIN_I32);
        assert!(id(MIN_I64) + MAX_I64 == -1 && id(MIN_I128) + MAX_I128 == -1);
        assert!(-id(MAX_I256) - 1 == MIN_I256 && MAX_U64 == 18446744073709551615);
    }

    #[test]
    fun a_cast_keeps_the_value() {
        assert!((id(COLD) as i256) == -80 && (id(-128i128) as i8) == MIN_I8 && (id(127u256) as i8) == 127);
    }

    #[test]
    fun every_type_is_ordered() {
        assert!(id(-1i64) < 0 && id(MIN_I256) < -1 && id(false) < true && id(@0x2) < @0x100);
        assert!(id(b"ab") < b"b" && id(b"a") < b"ab" && Size::Small(9) < Size::Large);
    }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun the_least_value_has_no_negation() { -id(MIN_I64); }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun a_quotient_overflows() { id(MIN_I8) / -1; }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun a_difference_overflows() { id(MIN_I256) - 1; }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun a_negative_number_is_not_cast_to_unsigned() { id(-1i8) as u256; }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun a_large_number_is_not_cast_to_signed() { id(MAX_U64) as i64; }
}
