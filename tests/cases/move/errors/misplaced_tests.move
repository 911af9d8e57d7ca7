#[test]
//^ only a function of a module can have `#[test]`
module 0x42::misplaced_tests {
    #[test]
//    ^ only a function of a module can have `#[test]`
    struct Fixture {}
}

script {
    #[test]
//    ^ only a function of a module can have `#[test]`
    fun main() {}
}
