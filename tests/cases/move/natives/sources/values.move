module 0x42::values {
    use std::bcs::{serialized_size, to_bytes};
    use std::debug;
    use std::from_bcs::from_bytes;
    use std::string::{Self, String, utf8};
    use std::string_utils::native_format;

    struct Empty has drop {}
    struct Record<T> has drop { id: u16, name: String, items: vector<T> }
    enum Choice has drop { First, Second(u32) }

    fun record(): Record<bool> { Record { id: 258, name: utf8(b"hi"), items: vector[true, false] } }

    #[test]
    fun values_have_their_canonical_bytes() {
        assert!(to_bytes(&record()) == x"0201026869020100" && serialized_size(&record()) == 8);
        assert!(to_bytes(&Choice::Second(1)) == x"0101000000" && to_bytes(&Empty {}) == x"00");
        assert!(to_bytes(&-2i16) == x"feff" && to_bytes(&(1u128 << 64)) == x"00000000000000000100000000000000");
        assert!(to_bytes(&@0x102)[31] == 2);
        let long = vector[];
        for (i in 0..128) long.push_back(i as u8);
        let bytes = to_bytes(&long);
        assert!(bytes[0] == 0x80 && bytes[1] == 1 && from_bytes(bytes) == long);
    }

    #[test]
    fun bytes_give_their_value() {
        assert!(from_bytes(x"0201026869020100") == record() && from_bytes<i16>(x"feff") == -2);
    }

    #[test, expected_failure(abort_code = 0x10001, location = std::from_bcs)]
    fun bytes_are_left_over() { from_bytes<u8>(x"0102"); }

    #[test, expected_failure(abort_code = 0x10001, location = std::from_bcs)]
    fun a_length_is_not_in_its_shortest_form() { from_bytes<vector<u8>>(x"8000"); }

    #[test, expected_failure(abort_code = 0x10001, location = std::from_bcs)]
    fun a_length_is_past_the_end() { from_bytes<vector<u64>>(x"ffffffff07"); }

    #[test, expected_failure(abort_code = 0x10001, location = std::from_bcs)]
    fun a_variant_does_not_exist() { from_bytes<Choice>(x"02"); }

    #[test]
    fun strings_are_utf8() {
        assert!(string::internal_check_utf8(&x"61c3a9f09f9880"));
        assert!(!string::internal_check_utf8(&x"c0af") && !string::internal_check_utf8(&x"eda080"));
        assert!(string::internal_is_char_boundary(&x"61c3a9", 1) && !string::internal_is_char_boundary(&x"61c3a9", 2));
        assert!(string::internal_sub_string(&b"abcd", 1, 3) == b"bc");
        assert!(string::internal_index_of(&b"abcd", &b"cd") == 2 && string::internal_index_of(&b"abcd", &b"x") == 4);
    }

    #[test]
    fun values_and_types_are_spelled_out() {
        assert!(native_format(&record(), false, false, true, true) == utf8(b"Record { id: 258u16, name: \"hi\", items: [ true, false ] }"));
        assert!(std::type_info::type_name<Record<vector<Empty>>>() == utf8(b"0x42::values::Record<vector<0x42::values::Empty>>"));
    }

    #[test]
    fun references_swap_their_values() {
        let (one, other) = (b"1", b"22");
        std::mem::swap(&mut one, &mut other);
        assert!(one == b"22" && other == b"1");
    }

    #[test]
    fun prints() {
        debug::print(&-5i8);
        debug::print(&b"ab");
        debug::print(&record());
    }
}
