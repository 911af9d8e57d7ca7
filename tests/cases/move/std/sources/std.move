// Just what the cases need of a standard library.
module std::vector {
    #[bytecode_instruction]
    native public fun empty<T>(): vector<T>;
    #[bytecode_instruction]
    native public fun length<T>(self: &vector<T>): u64;
    #[bytecode_instruction]
    native public fun borrow<T>(self: &vector<T>, at: u64): &T;
    #[bytecode_instruction]
    native public fun borrow_mut<T>(self: &mut vector<T>, at: u64): &mut T;
    #[bytecode_instruction]
    native public fun push_back<T>(self: &mut vector<T>, item: T);
    #[bytecode_instruction]
    native public fun pop_back<T>(self: &mut vector<T>): T;
    #[bytecode_instruction]
    native public fun swap<T>(self: &mut vector<T>, one: u64, other: u64);
    #[bytecode_instruction]
    native public fun destroy_empty<T>(self: vector<T>);
}

module std::signer {
    native public fun borrow_address(who: &signer): &address;

    public fun address_of(who: &signer): address { *borrow_address(who) }
}
