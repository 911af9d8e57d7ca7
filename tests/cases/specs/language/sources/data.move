module 0x42::data {
    use std::table::{Self, Table};
    use std::vector;

    struct Span has copy, drop { low: u64, high: u64 }
    spec Span { invariant low <= high; }

    fun width(span: &Span): u64 { span.high - span.low }
    spec width { aborts_if false; }

    fun pack_refuted(low: u64): Span { Span { low, high: 5 } }

    fun shift(span: &mut Span) {
        span.low += 1;
        span.high += 1;
    }

    fun break_refuted(span: &mut Span) { span.low += 1 }

    fun break_item_refuted(spans: &mut vector<Span>) { spans[0].high = 0 }

    enum Shape has drop { Dot, Line { length: u64 } }
    fun length(shape: &Shape): u64 {
        match (shape) { Shape::Dot => 0, Shape::Line { length } => *length }
    }
    spec length { ensures (shape is Shape::Line) ==> result == shape.length; }

    fun wrong_variant_refuted(shape: &Shape): u64 { shape.length }
    spec wrong_variant_refuted { aborts_if false; }

    fun either(is_first: bool): (u64, u64) {
        let (a, b) = (0, 0);
        *(if (is_first) &mut a else &mut b) = 1;
        (a, b)
    }
    spec either { ensures result_1 + result_2 == 1 && (is_first <==> result_1 == 1); }

    fun round_trip<T>(items: &mut vector<T>, item: T): T {
        items.push_back(item);
        items.pop_back()
    }
    spec round_trip { ensures result == item && items == old(items); }

    fun clear(items: &mut vector<u64>) {
        let i = 0;
        while ({
            spec {
                invariant i <= len(items) && len(items) == len(old(items));
                invariant forall k in 0..i: items[k] == 0;
            };
            i < vector::length(items)
        }) {
            items[i] = 0;
            i += 1;
        }
    }
    spec clear {
        aborts_if false;
        ensures forall item in items: item == 0;
    }

    // The write is on no path of the first pass.
    fun late_write_refuted(n: u64): u64 {
        let (i, seen) = (0, 0);
        while (i < n) {
            if (i == 5) seen = 1;
            i += 1;
        };
        seen
    }
    spec late_write_refuted { ensures result == 0; }

    fun unsorted_refuted(items: vector<u64>): vector<u64> { items }
    spec unsorted_refuted { ensures forall i in 1..len(result): result[i - 1] <= result[i]; }

    fun credit(book: &mut Table<vector<u8>, u64>, name: vector<u8>) {
        if (!table::contains(book, name)) table::add(book, name, 0);
        *table::borrow_mut(book, name) += 1;
    }
    spec credit {
        ensures table::get(book, name) > 0;
        ensures name != b"x" ==> table::has(book, b"x") == table::has(old(book), b"x");
    }

    fun add_twice_refuted(book: &mut Table<u8, u8>, key: u8) { table::add(book, key, 1) }
    spec add_twice_refuted { aborts_if false; }
}
