module 0x42::closures {
    struct Saved(|u64| u64) has store;

    fun private(x: u64): u64 { x }

    fun captures(r: &u64): || u64 { || *r }
//                                  ^ a function value cannot capture a reference
    fun assigns(x: u64): || { || x = 1 }
//                               ^ a lambda cannot assign a variable that it captures
    fun stores(): |u64| u64 has store { |x| private(x) }
//                                      ^ this function value lacks the ability `store`
    fun wraps(): Saved { private }
//                       ^ this function value lacks the ability `store`
    fun calls_twice(f: || has drop) { f(); f() }
//                                    ^ `|| has drop` lacks the ability `copy`, but it is used again later, so this must copy it
    fun negates(x: u64): u64 { -x }
//                              ^ expected a signed integer, but found `u64`
    fun shifts(x: i64): i64 { x << 1 }
//                            ^ expected an unsigned integer, but found `i64`
    fun small(): i8 { -129 }
//                    ^ this number does not fit in `i8`
}
