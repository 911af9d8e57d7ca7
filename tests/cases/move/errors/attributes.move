module 0x42::attributes {
    #[test]
    fun no_signer(_who: &signer) {}
//                ^ this parameter has no value
    #[test, expected_failure(arithmetic_error)]
//          ^ this needs `location = MODULE`, such as `Self`
    fun no_location() {}
    #[test, expected_failure(abort_code = EABSENT)]
//                                        ^ there is no constant `EABSENT`
    fun no_constant() {}
    #[test, expected_failure(abort_code = 1, out_of_gas, location = Self)]
//          ^ expected one of `abort_code`, `arithmetic_error`, `vector_error`, `out_of_gas` and `major_status`, in parentheses
    fun two_kinds() {}
    #[expected_failure]
    fun no_test() {}
//      ^ only a `#[test]` can have `#[expected_failure]`
}
