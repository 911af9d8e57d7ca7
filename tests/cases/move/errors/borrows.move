module 0x42::borrows {
    struct Store has key, drop { value: u64 }

    fun both(_a: &mut u64, _b: &mut u64) {}
    fun remove() acquires Store { move_from<Store>(@0x1); }

    fun dangling(): &u64 { let x = 1; &x }
//                                    ^ a returned reference must come from a parameter
    fun global(): &u64 acquires Store { &borrow_global<Store>(@0x1).value }
//                                      ^ a returned reference must come from a parameter
    fun aliased(x: u64) { both(&mut x, &mut x) }
//                        ^ cannot pass a mutable reference to a value while it is mutably borrowed
    fun assigned(x: u64): u64 { let r = &x; x = 2; *r + x }
//                                          ^ cannot assign `x` while it is borrowed
    fun grown(items: vector<u64>): u64 { let r = &items[0]; items.push_back(1); *r }
//                                                          ^ cannot pass a mutable reference to a value while it is borrowed
    fun removed(): u64 acquires Store { let r = borrow_global<Store>(@0x1); remove(); r.value }
//                                                                          ^ cannot call a function that acquires `Store` while it is borrowed
}
