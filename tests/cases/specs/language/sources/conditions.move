module 0x42::conditions {
    fun add(a: u8, b: u8): u8 { a + b }
    spec add {
        aborts_if a + b > MAX_U8 with EXECUTION_FAILURE;
        ensures result == a + b;
    }

    fun uncovered_abort_refuted(a: u8, b: u8): u8 { a / b + 1 }
    spec uncovered_abort_refuted { aborts_if b == 0; }

    fun partial(a: u8, b: u8): u8 { a / b + 1 }
    spec partial {
        pragma aborts_if_is_partial;
        aborts_if b == 0;
    }

    fun missing_abort_refuted(a: u8): u8 { a }
    spec missing_abort_refuted { aborts_if a == 7; }

    fun strict_refuted(a: u8): u8 { a - 1 }
    spec strict_refuted { pragma aborts_if_is_strict; }

    fun wrong_code_refuted(a: u64) { assert!(a > 0, 3) }
    spec wrong_code_refuted { aborts_if a == 0 with 4; }

    fun codes(a: u64) { assert!(a > 0, 3); assert!(a < 9, 4) }
    spec codes { aborts_with 3, 4; }

    fun halve(a: u64): u64 { a / 2 }
    spec halve {
        requires a % 2 == 0;
        ensures result * 2 == a;
    }

    fun careless_caller_refuted(a: u64): u64 { halve(a) }

    fun contradiction_vacuous(a: u64): u64 { a }
    spec contradiction_vacuous {
        requires a > 5 && a < 3;
        ensures result == 0;
    }

    fun never_returns_vacuous(): u64 { abort 1 }
    spec never_returns_vacuous { ensures result == 0; }

    fun assumes_conditional(a: u64): u64 {
        spec { assume a == 1; };
        a
    }
    spec assumes_conditional { ensures result == 1; }

    spec fun secret(a: u64): u64;
    spec module { axiom forall a: u64: secret(a) == a; }
    fun axiom_conditional(a: u64): u64 { a }
    spec axiom_conditional { ensures result == secret(a); }

    fun skipped(a: u64): u64 { a }
    spec skipped {
        pragma opaque, verify = false;
        ensures result == 9;
    }
    fun trusts_conditional(): u64 { skipped(1) }
    spec trusts_conditional { ensures result == 9; }

    fun hidden(a: u64): u64 { a }
    spec hidden {
        pragma opaque;
        ensures result <= a;
    }
    fun uses_contract(a: u64): u64 { hidden(a) }
    spec uses_contract { ensures result <= a; }
    fun needs_body_refuted(a: u64): u64 { hidden(a) }
    spec needs_body_refuted { ensures result == a; }

    spec schema Grows {
        before: u64;
        after: u64;
        ensures after > before;
    }
    fun bump(x: &mut u64, is_real: bool) { if (is_real) *x = *x + 1 }
    spec bump {
        let start = x;
        let post end = x;
        include is_real ==> Grows { before: start, after: end };
        ensures !is_real ==> x == old(x);
    }

    spec fun triangle(n: num): num { if (n <= 0) 0 else n + triangle(n - 1) }
    fun sum_to(n: u64): u64 {
        let (i, sum) = (0, 0);
        while (i < n) {
            i += 1;
            sum += i;
        } spec {
            invariant i <= n && sum == triangle(i);
        };
        sum
    }
    spec sum_to { ensures result == triangle(n); }

    fun bits(a: u32, b: u32): u32 { (a ^ b) ^ b }
    spec bits { ensures result == a; }

    fun bits_refuted(a: u32, b: u32): u32 { a | b }
    spec bits_refuted { ensures result == a + b; }

    fun signed(a: i8): i8 { a / 2 }
    spec signed { ensures a == -3 ==> result == -1; }

    fun closure_unknown(f: |u64|u64): u64 { f(1) }
    spec closure_unknown { ensures result == 1; }

    fun bounded_conditional(n: u64): u64 {
        let i = 0;
        while (i < n) i += 1;
        i
    }
    spec bounded_conditional {
        pragma unroll = 3;
        ensures result <= 3;
    }
}
