module 0x42::other {
    const EREFUSED: u64 = 7;

    public fun refuse() { abort EREFUSED }
    public inline fun refuse_inline() { abort 8 }
}

module 0x42::forms {
    use 0x42::other;

    const EOWN: u64 = 3;

    struct Mark has key {}

    #[test]
    #[expected_failure]
    fun bare() { other::refuse() }

    #[test, expected_failure]
    fun bare_takes_an_arithmetic_error() { let items = vector[1]; 1 / (items.length() - 1); }

    #[test, expected_failure(abort_code = 7)]
    fun a_code_from_any_module() { other::refuse() }

    #[test, expected_failure(abort_code = 7, location = 0x42::other)]
    fun a_code_and_its_module() { other::refuse() }

    #[test, expected_failure(abort_code = other::EREFUSED)]
    fun a_constant_of_another_module() { other::refuse() }

    #[test, expected_failure(abort_code = EOWN)]
    fun a_constant_of_this_module() { abort 3 }

    #[test, expected_failure(abort_code = other::EREFUSED, location = Self)]
    fun a_location_overrides_the_module_of_a_constant() { abort 7 }

    #[test, expected_failure(abort_code = 8, location = Self)]
    fun an_inline_function_aborts_in_its_caller() { other::refuse_inline() }

    #[test, expected_failure(vector_error, minor_status = 1, location = Self)]
    fun an_index_past_the_end() { vector[1].swap(0, 1) }

    #[test, expected_failure(vector_error, minor_status = 2, location = Self)]
    fun a_pop_from_nothing() { vector<u8>[].pop_back(); }

    #[test, expected_failure(vector_error, minor_status = 3, location = Self)]
    fun a_vector_that_is_not_empty() { vector[1].destroy_empty() }

    #[test, expected_failure(major_status = 4008, location = Self)]
    fun a_missing_resource() acquires Mark { let Mark {} = move_from<Mark>(@0xA); }

    #[test(a = @0xA), expected_failure(major_status = 4004, location = Self)]
    fun a_second_resource(a: &signer) { move_to(a, Mark {}); move_to(a, Mark {}) }

    #[test, expected_failure(major_status = 4016, minor_status = 3, location = Self)]
    fun an_abort_by_its_status() { abort 3 }
}
