module 0x42::declarations {
    use 0x42::absent;
//      ^ there is no module `0x42::absent`
    struct Twice {}
    struct Twice {}
//         ^ `Twice` is declared twice
    struct Unknown { field: Nothing }
//                          ^ there is no type `Nothing`
    fun arms(light: Light): u64 { match (light) { Red => 1, (_, _) => 2 } }
//                  ^ there is no type `Light`
    fun same(a: u64) {}
    fun same() {}
//      ^ `same` is declared twice
}
