module 0x42::caller {
    public fun call(action: ||) { action() }
}

module 0x42::closures {
    struct Saved has key { action: |u64| u64 has copy + drop }
    enum Step has copy, drop { Stop, Go { by: |u64| u64 } }
    struct Count has key { value: u64 }
    struct Test(|&u64| bool) has copy, drop;
    struct Token { value: u64 }

    public fun subtract(a: u64, b: u64): u64 { a - b }
    fun same<T>(value: T): T { value }
    fun adder(n: u64): |u64| u64 has copy + drop { |x| x + n }
    fun then(f: |u64| u64 has drop, g: |u64| u64 has drop): |u64| u64 has drop { |x| g(f(x)) }
    inline fun repeat(times: u64, x: u64, f: |u64| u64): u64 { for (i in 0..times) x = f(x); x }
    fun bump() { Count[@0xA].value += 1 }

    #[test]
    fun a_closure_keeps_the_value_that_it_captured() {
        let n = 1;
        let add = |x| x + n;
        n = 100;
        assert!(add(n) == 101);
    }

    #[test]
    fun closures_are_passed_and_returned() {
        assert!(then(adder(3), |x| x * 2)(4) == 14);
        let all = vector[adder(1), adder(2)];
        assert!((all[1])(5) == 7);
    }

    #[test]
    fun a_generic_function_is_a_value() {
        let f: |bool| bool has drop = same;
        assert!(f(true));
    }

    #[test]
    fun a_vector_operation_is_a_value() {
        let (new, push) = (std::vector::empty<u8>, |items, item| std::vector::push_back(items, item));
        let (first, length) = (|items| std::vector::borrow<u8>(items, 0), std::vector::length<u8>);
        let items = new();
        push(&mut items, 7);
        assert!(length(&items) == 1 && *first(&items) == 7);
    }

    #[test]
    fun an_inline_function_takes_a_function_value() {
        let add = adder(2);
        assert!(repeat(3, 1, add) == 7 && repeat(0, 1, same) == 1 && repeat(2, 1, adder(5)) == 11);
    }

    #[test]
    fun a_function_in_a_field_has_the_abilities_of_its_owner() {
        let step = Step::Go { by: |x| x + 1 };
        assert!((step.by)((step.by)(1)) == 3);
    }

    #[test]
    fun a_closure_can_own_what_has_no_abilities() {
        let token = Token { value: 8 };
        let spend = || { let Token { value } = token; value };
        assert!(spend() == 8);
    }

    #[test]
    fun a_wrapper_is_called_like_its_function() {
        let is_even: Test = |n| *n % 2 == 0;
        assert!(is_even(&4) && !is_even(&5));
    }

    #[test(a = @0xA)]
    fun a_closure_is_stored_with_its_fixed_arguments(a: &signer) {
        let by = 3;
        move_to(a, Saved { action: |x| subtract(x, by) });
        let action = Saved[@0xA].action;
        assert!(action(10) == 7);
    }

    #[test(a = @0xA)]
    fun acquires_is_inferred(a: &signer) {
        move_to(a, Count { value: 0 });
        bump();
        assert!(Count[@0xA].value == 1);
    }

    #[test(a = @0xA), expected_failure(major_status = 4037, location = Self)]
    fun re_entering_a_module_locks_its_resources(a: &signer) {
        move_to(a, Count { value: 0 });
        0x42::caller::call(|| bump());
    }
}
