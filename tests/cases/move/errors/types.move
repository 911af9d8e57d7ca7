module 0x42::home {
    struct Secret has drop { value: u64 }
    const HIDDEN: u64 = 1;
    fun private() {}
    public fun take(_value: u64) {}
}

module 0x42::types {
    use 0x42::home;
    struct Point has drop { x: u64, y: u64 }
    enum Light has drop { Red, Green }

    fun result(): u64 { true }
//                      ^ expected `u64`, but found `bool`
    fun widths(a: u8, b: u64): u64 { b + a }
//                                       ^ expected `u64`, but found `u8`
    fun literal(): u8 { 256 }
//                      ^ this number does not fit in `u8`
    fun arity() { home::take(1, 2) }
//                ^ expected 1 argument, but found 2
    fun unknown(): u64 { nowhere }
//                       ^ there is no variable or constant `nowhere`
    fun field(p: Point): u64 { p.z }
//                               ^ `types::Point` has no field `z`
    fun partial(): Point { Point { x: 1 } }
//                         ^ this leaves out `y`
    fun private() { home::private() }
//                  ^ `0x42::home::private` is visible only to its module
    fun foreign(s: &home::Secret): u64 { s.value }
//                                       ^ only `0x42::home` can use the fields of `Secret`
    fun constant(): u64 { home::HIDDEN }
//                        ^ the constant `home::HIDDEN` is private to its module
    fun immutable(p: &Point) { p.x = 1 }
//                             ^ this is reached through `&types::Point`, so it cannot be changed
    fun uninferred() { vector[]; }
//                     ^ cannot infer all of the type `vector<_>`
    fun stray() { break }
//                ^ `break` is not within a loop
    fun arms(light: Light): u64 { match (light) { Red => 1 } }
//                                      ^ the arms do not cover every value of this
    fun receiver(p: Point) { p.missing() }
//                             ^ `types::Point` has no function `missing` whose first parameter is `self`
    fun two_in_one() {
        let _a: bool = 1;
//                     ^ expected `bool`, but found an integer
        let _b: address = false;
//                        ^ expected `address`, but found `bool`
    }
}
