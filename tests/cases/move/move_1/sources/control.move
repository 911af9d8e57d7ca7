module 0x42::control {
    use std::vector;

    fun note(log: &mut u64, digit: u64): u64 { *log = *log * 10 + digit; digit }
    fun pair(a: u64, b: u64): (u64, u64) { (b, a) }
    fun fibonacci(n: u64): u64 { if (n < 2) n else fibonacci(n - 1) + fibonacci(n - 2) }

    inline fun fold<T, Sum>(items: &vector<T>, sum: Sum, add: |Sum, &T| Sum): Sum {
        let at = 0;
        while (at < vector::length(items)) {
            sum = add(sum, vector::borrow(items, at));
            at = at + 1;
        };
        sum
    }

    #[test]
    fun operands_are_evaluated_from_the_left() {
        let log = 0;
        let (a, b) = pair(note(&mut log, 1) + note(&mut log, 2), note(&mut log, 4));
        assert!(log == 124 && a == 4 && b == 3, log);
    }

    #[test]
    fun conditions_and_abort_codes_are_lazy() {
        let log = 0;
        assert!(note(&mut log, 1) == 1 || note(&mut log, 2) == 2, note(&mut log, 3));
        assert!(!(note(&mut log, 4) == 0 && note(&mut log, 5) == 5), 1);
        assert!(log == 14, log);
    }

    #[test]
    fun loops_break_and_continue() {
        let (sum, n) = (0, 0);
        loop {
            n = n + 1;
            if (n % 2 == 0) continue;
            if (n > 7) break;
            sum = sum + n;
        };
        for (i in 2..5) { if (i == 3) continue; sum = sum + 100 * i };
        assert!(sum == 616, sum);
    }

    #[test]
    fun functions_recurse() { assert!(fibonacci(15) == 610, 1) }

    #[test]
    fun a_block_shadows() {
        let x = 1;
        let y = { let x = x + 10; x };
        (x, y) = (y, x);
        assert!(x == 11 && y == 1, 1);
    }

    #[test]
    fun a_lambda_sees_the_variables_of_its_caller() {
        let (at, calls) = (100, 0);
        let sum = fold(&vector[1, 2, 3], 0, |sum, item| { calls = calls + 1; sum + *item + at });
        assert!(sum == 306 && calls == 3, sum);
    }
}
