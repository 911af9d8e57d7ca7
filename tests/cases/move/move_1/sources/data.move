address 0x42 {
module vault {
    friend 0x42::data;

    struct Coin<phantom Unit> has key, store { value: u64 }

    public(friend) fun mint<Unit>(owner: &signer, value: u64) { move_to(owner, Coin<Unit> { value }) }
    public fun has<Unit>(owner: address): bool { exists<Coin<Unit>>(owner) }

    public fun add<Unit>(owner: address, more: u64) acquires Coin {
        let coin = borrow_global_mut<Coin<Unit>>(owner);
        coin.value = coin.value + more;
    }

    public fun burn<Unit>(owner: address): u64 acquires Coin {
        let Coin { value } = move_from<Coin<Unit>>(owner);
        value
    }

    spec burn {
        aborts_if !exists<Coin<Unit>>(owner);
        ensures result == old(global<Coin<Unit>>(owner).value);
    }
}

module data {
    use 0x42::vault::{Self, mint as issue};
    use std::vector;

    struct Pair<A, B> has copy, drop { first: A, second: B }

    fun larger(pair: &mut Pair<u64, u64>): &mut u64 {
        if (pair.first > pair.second) &mut pair.first else &mut pair.second
    }

    #[test]
    fun a_copy_is_deep() {
        let one = Pair { first: vector[vector[1u128 << 100]], second: @0x7 };
        let other = copy one;
        assert!(one == other, 1);
        vector::push_back(vector::borrow_mut(&mut other.first, 0), 2);
        assert!(one != other && vector::length(vector::borrow(&one.first, 0)) == 1, 2);
    }

    #[test]
    fun a_reference_writes_through() {
        let pair = Pair { first: 1, second: 2 };
        *larger(&mut pair) = 9;
        let Pair { first, second: _ } = &mut pair;
        *first = 5;
        assert!(freeze(&mut pair) == &Pair { second: 9, first: 5 }, 1);
    }

    #[test(a = @0xA, b = @0xB)]
    fun storage_goes_by_type_and_address(a: &signer, b: signer) {
        issue<u8>(a, 1);
        issue<bool>(a, 20);
        issue<u8>(&b, 300);
        vault::add<u8>(@0xA, 4);
        assert!(vault::burn<u8>(@0xA) == 5, 1);
        assert!(!vault::has<u8>(@0xA) && vault::has<bool>(@0xA) && vault::has<u8>(@0xB), 2);
    }

    #[test(a = @0xA)]
    fun storage_is_fresh_for_each_test(a: &signer) {
        use std::signer::address_of;
        assert!(!vault::has<bool>(address_of(a)), 1);
        issue<bool>(a, 1);
    }
}
}
