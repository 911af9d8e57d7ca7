module 0x42::syntax {
    fun a_missing_semicolon(): u64 {
        let x = 1
//               ^ expected `;`, but found `x`
        x
    }
    fun an_open_call() { a_missing_semicolon(1; }
//                                            ^ expected `,` or `)`, but found `;`
    fun a_plain_string() { "text"; }
//                         ^ a string needs a prefix: b"text" or x"6869"
    fun a_bad_escape() { b"\q"; }
//                         ^ the escapes are \n, \r, \t, \0, \\, \" and \xHH
    fun half_a_byte() { x"abc"; }
//                          ^ expected a pair of hexadecimal digits
    fun a_bad_suffix() { 1u7; }
//                       ^ this is not a number of at most 256 bits, with an optional suffix such as `u64`
    fun a_tight_bound(a: u64): bool { a<1 }
//                                     ^ this `<` opens type arguments, but a number follows it
    fun a_tight_comparison(a: u64, b: u64): bool { a<b }
//                                                     ^ expected `,` or `>`, but found `}`
}
