// What a caller may take for granted of an opaque function, and after a loop.
module 0x42::trust {
    struct Size has copy, drop { value: u64 }
    spec Size { invariant value > 0; }

    fun read(size: &Size): u64 { size.value }
    spec read {
        pragma opaque;
        ensures result == size.value && result > 0;
    }

    fun read_broken_refuted(size: &mut Size, breaks: bool): bool {
        if (breaks) {
            size.value = 0;
            read(size);
            size.value = 1;
        };
        breaks
    }
    spec read_broken_refuted { ensures !result; }

    fun read_whole(size: &mut Size): u64 {
        size.value = 2;
        read(size)
    }
    spec read_whole { ensures result == 2; }

    fun hidden_zero(): Size { Size { value: 0 } }
    spec hidden_zero { pragma opaque, verify = false; }
    fun hidden_conditional(): u64 { hidden_zero().value }
    spec hidden_conditional { ensures result > 0; }

    fun any_size(value: u64): Size { Size { value } }
    spec any_size { pragma verify = false; }
    fun passed_on_conditional(value: u64) { read(&any_size(value)); }
    spec passed_on_conditional { ensures value > 0; }

    fun zero_in_loop(size: &mut Size, n: u64) { while (n > 0) { size.value = 0; n -= 1 } }
    spec zero_in_loop { pragma verify = false; }
    fun looped_conditional(size: &mut Size, n: u64) { zero_in_loop(size, n) }
    spec looped_conditional { ensures size.value > 0; }

    struct Shelf has key { value: u64 }
    spec Shelf { invariant value > 0; }
    fun either_in_loop_refuted(a: address, b: address, is_first: bool, n: u64) {
        let shelf = if (is_first) &mut Shelf[a] else &mut Shelf[b];
        while (n > 0) { shelf.value = 0; n -= 1 }
    }
    fun each_in_loop(at: address, n: u64) { while (n > 0) { Shelf[at].value = n; n -= 1 } }

    struct Stock has key { value: u64 }
    invariant forall a: address where exists<Stock>(a): global<Stock>(a).value > 0;
    fun put(at: address, value: u64) { Stock[at].value = value }
    spec put { pragma verify = false; }
    fun stock(at: address): u64 { Stock[at].value }
    spec stock {
        pragma opaque;
        ensures result == global<Stock>(at).value && result > 0;
    }
    fun stored_conditional(at: address, value: u64) { put(at, value); stock(at); }
    spec stored_conditional { ensures value > 0; }

    spec module { global calls: num; }
    fun count_within() { spec { update calls = calls + 1; } }
    spec count_within { pragma opaque; }
    fun ghost_within_refuted() { count_within() }
    spec ghost_within_refuted { ensures calls == old(calls); }

    fun count() {}
    spec count { pragma opaque; update calls = calls + 1; }
    fun counted() { count() }
    spec counted { ensures calls == old(calls) + 1; }
    fun count_beneath() { count() }
    spec count_beneath { pragma opaque; }
    fun ghost_beneath_refuted() { count_beneath() }
    spec ghost_beneath_refuted { ensures calls == old(calls); }

    spec fun same(x: u64): u64 { choose i: u64 where (forall x: u8: x < 256) && i == x }
    fun shadowed_choice_refuted(a: u64, b: u64) {}
    spec shadowed_choice_refuted { ensures same(a) == same(b); }

    fun take(from: &mut u64): u64 { let was = *from; *from = 0; was }
    spec take {
        pragma opaque;
        ensures from == 0 && result == (choose i: u64 where i == old(from));
    }
    fun old_choice_refuted(a: u64, b: u64): bool { take(&mut a) == take(&mut b) }
    spec old_choice_refuted { ensures result; }
}
