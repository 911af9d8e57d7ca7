module 0x42::sui {
    fun local() { let mut x = 1; }
//                    ^ `let mut` is Sui Move; assay reads Aptos Move
    fun parameter(mut x: u64) {}
//                ^ `mut` before a name is Sui Move; assay reads Aptos Move
    use fun local as u64.local;
//      ^ `use fun` is Sui Move; assay reads Aptos Move
    macro fun each() {}
//  ^ `macro fun` is Sui Move; assay reads Aptos Move
}
