module 0x42::specs {
    fun half(x: u64): u64 { x / 2 }
    spec half {
        ensures result == y;
//                        ^ there is no variable or constant `y`
        aborts_if x;
//                ^ expected `bool`, but found `u64`
    }
    fun in_code(a: bool): bool { a ==> a }
//                                 ^ `==>` can stand only in a spec
}
