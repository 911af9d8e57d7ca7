module 0x42::structs {
    struct Plain {}
    struct Copied has copy { inner: Plain }
//                                  ^ `structs::Plain` lacks the ability `copy`, which the fields of `Copied` need
    struct Borrowing { inner: &u64 }
//                            ^ a field cannot have the type `&u64`
    struct Ghost<phantom T> { inner: T }
//                                   ^ the phantom `T` can only be the argument for another phantom
    struct Endless { inner: vector<Endless> }
//         ^ `Endless` contains itself
    const LARGE: u8 = 255 + 1;
//                    ^ this has no value in `u8`
}
