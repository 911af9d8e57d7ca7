module 0x42::counter {
    struct Counter has key, drop { counts: vector<u64> }

    package fun new(): Counter { Counter { counts: vector[0, 0] } }
    package fun bump(self: &mut Counter, at: u64) { self.counts[at] += 1 }
    package fun total(self: &Counter): u64 { self.counts[0] + self.counts[1] }

    #[test(a = @0xA)]
    fun a_resource_has_an_index(a: &signer) acquires Counter {
        move_to(a, new());
        Counter[@0xA].counts[1] = 6;
        (&mut Counter[@0xA]).bump(0);
        assert!(Counter[@0xA].total() == 7);
    }
}

module 0x42::notation {
    fun next(calls: &mut u64): u64 { *calls += 1; *calls }

    #[test]
    fun a_receiver_is_borrowed_as_needed() {
        let counter = 0x42::counter::new();
        counter.bump(1);
        assert!(counter.total() == 1);
    }

    #[test]
    fun every_operator_assigns() {
        let x = 7u8;
        x += 5; x -= 2; x *= 9; x /= 4; x %= 15; x <<= 4; x >>= 1; x |= 3; x &= 0x3E; x ^= 1;
        assert!((x as u64) == 59);
    }

    #[test]
    fun a_compound_assignment_finds_its_place_once() {
        let (items, calls) = (vector[0, 0, 0], 0);
        items[next(&mut calls)] += 5;
        assert!(items == vector[0, 5, 0] && calls == 1);
    }

    #[test]
    fun labels_name_outer_loops() {
        let (row, cells) = (0, 0);
        'rows: loop {
            row += 1;
            let column = 0;
            while (true) {
                column += 1;
                if (row == 4) break 'rows;
                if (column > row) continue 'rows;
                cells += 1;
            }
        };
        assert!(cells == 6);
    }

    #[test, expected_failure(abort_code = 0xCA26CBD9BE0B0000, location = Self)]
    fun an_assertion_has_a_default_code() { assert!(next(&mut 0) == 0) }
}
