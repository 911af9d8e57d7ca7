module 0x42::storage {
    use std::signer;

    struct Count has key { value: u64 }
    struct Box<phantom T> has key {}

    invariant forall a: address where exists<Count>(a): global<Count>(a).value > 0;
    invariant update forall a: address where old(exists<Count>(a)):
        exists<Count>(a) && global<Count>(a).value >= old(global<Count>(a).value);

    fun open(owner: &signer) { move_to(owner, Count { value: 1 }) }
    spec open { aborts_if exists<Count>(signer::address_of(owner)); }

    fun open_empty_refuted(owner: &signer) { move_to(owner, Count { value: 0 }) }

    fun share(at: address): u64 { 100 / Count[at].value }
    spec share { aborts_if !exists<Count>(at); }

    fun raise(at: address) { Count[at].value += 1 }
    spec raise {
        pragma opaque;
        modifies global<Count>(at);
        ensures exists<Count>(at) && global<Count>(at).value == old(global<Count>(at).value) + 1;
    }

    fun lower_refuted(at: address) { if (Count[at].value > 1) Count[at].value -= 1 }

    fun raise_one(at: address, other: address) { raise(at) }
    spec raise_one { ensures at != other ==> global<Count>(other) == old(global<Count>(other)); }

    fun elsewhere_refuted(at: address, other: address) { raise(other) }
    spec elsewhere_refuted { modifies global<Count>(at); }

    // Without `modifies`, a caller can assume nothing of what this changes.
    fun quiet(at: address) { Count[at].value += 1 }
    spec quiet { pragma opaque; }
    fun after_quiet_refuted(at: address) { quiet(at) }
    spec after_quiet_refuted { ensures global<Count>(at) == old(global<Count>(at)); }

    fun same_type_refuted<A, B>(owner: &signer) {
        move_to(owner, Box<A> {});
        move_to(owner, Box<B> {});
    }
    spec same_type_refuted {
        let a = signer::address_of(owner);
        aborts_if exists<Box<A>>(a) || exists<Box<B>>(a);
    }
}
