module 0x1::vector {
    native public fun empty<T>(): vector<T>;
    native public fun length<T>(self: &vector<T>): u64;
    native public fun borrow<T>(self: &vector<T>, i: u64): &T;
    native public fun borrow_mut<T>(self: &mut vector<T>, i: u64): &mut T;
    native public fun push_back<T>(self: &mut vector<T>, e: T);
    native public fun pop_back<T>(self: &mut vector<T>): T;
    native public fun swap<T>(self: &mut vector<T>, i: u64, j: u64);
    native public fun destroy_empty<T>(self: vector<T>);
}
