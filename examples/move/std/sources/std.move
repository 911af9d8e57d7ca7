module std::signer {
    native public fun borrow_address(self: &signer): &address;

    public fun address_of(who: &signer): address { *borrow_address(who) }
}

module std::vector {
    native public fun empty<T>(): vector<T>;
    native public fun length<T>(self: &vector<T>): u64;
    native public fun borrow<T>(self: &vector<T>, index: u64): &T;
    native public fun borrow_mut<T>(self: &mut vector<T>, index: u64): &mut T;
    native public fun push_back<T>(self: &mut vector<T>, item: T);
    native public fun pop_back<T>(self: &mut vector<T>): T;
    native public fun destroy_empty<T>(self: vector<T>);

    public inline fun destroy<T>(self: vector<T>, consume: |T|) {
        while (self.length() > 0) consume(self.pop_back());
        self.destroy_empty()
    }
}
