module 0x42::framework {
    use std::aggregator_v2;
    use std::dispatchable_fungible_asset::dispatchable_derived_balance as dispatch;
    use std::event;
    use std::function_info;
    use std::table;
    use std::transaction_context::generate_unique_address;

    struct Mark has key {}

    public fun double(amount: u64): u64 { amount * 2 }
    public fun of_another_type(amount: u8): u8 { amount }

    #[test]
    fun tables_keep_their_entries_apart() {
        let (one, other) = (table::new<vector<u8>, u64>(), table::new<vector<u8>, u64>());
        one.add(b"a", 1);
        other.add(b"a", 2);
        *one.at(b"a") += 10;
        assert!(one.take(b"a") == 11 && !one.has(b"a") && other.has(b"a") && !other.has(b"b"));
    }

    #[test, expected_failure(abort_code = 25607, location = table)]
    fun a_key_is_added_twice() {
        let one = table::new<u8, u8>();
        one.add(1, 1);
        one.add(1, 2);
    }

    #[test, expected_failure(abort_code = 25863, location = table)]
    fun a_key_is_absent() { table::new<u8, u8>().take(1); }

    #[test]
    fun events_are_kept_by_type_and_in_order() {
        event::write_module_event_to_store(1u8);
        event::write_module_event_to_store(true);
        event::write_module_event_to_store(2u8);
        assert!(event::emitted_events<u8>() == vector[1, 2] && event::emitted_events<u64>() == vector[]);
    }

    #[test]
    fun a_new_signer_stores_at_its_address() {
        let (owner, other) = (generate_unique_address(), generate_unique_address());
        move_to(&std::create_signer::create_signer(owner), Mark {});
        assert!(std::object::exists_at<Mark>(owner) && !std::object::exists_at<Mark>(other));
    }

    #[test]
    fun an_aggregator_stays_in_its_bounds() {
        let sum = aggregator_v2::create_aggregator(10u64);
        assert!(sum.try_add(10) && !sum.try_add(1) && sum.try_sub(3) && !sum.try_sub(8));
        assert!(sum.read() == 7);
    }

    #[test]
    fun a_function_is_called_by_name() {
        assert!(dispatch(21, &function_info::new(@0x42, b"framework", b"double")) == 42);
    }

    #[test, expected_failure(major_status = 4037, location = std::dispatchable_fungible_asset)]
    fun a_function_of_another_type_is_not_called() {
        dispatch(21, &function_info::new(@0x42, b"framework", b"of_another_type"));
    }

    // Those up to the newest are on, except 0 and 6.
    #[test]
    fun feature_flags_are_stored() { assert!(std::features::bits() == x"be03") }
}
