module 0x42::unknown_features {
    struct Store has key {}

    fun access() reads Store {}
//               ^ assay reads Aptos Move up to 2.3, which does not have access specifiers
    fun literal(x: u64): u64 { match (x) { 1 => 2, _ => 3 } }
//                                         ^ assay reads Aptos Move up to 2.3, which does not have literals in patterns
    fun lambda_spec() { |x: u64| x spec { ensures result == x; }; }
//                                 ^ assay does not read specs on lambdas
    fun other_macro() { assert_eq!(1, 1) }
//                      ^ assay reads Aptos Move up to 2.3, which does not have the macro `assert_eq!`
}
