module 0x42::abilities {
    struct Coin { value: u64 }

    fun needs_copy<T: copy>() {}
    fun spend(coin: Coin) { let Coin { value: _ } = coin; }

    fun lost(_coin: Coin) {}
//           ^ `abilities::Coin` lacks the ability `drop`, but `_coin` is left unused
    fun lost_on_one_path(coin: Coin, is_spent: bool) { if (is_spent) spend(coin) }
//                                                         ^ `abilities::Coin` lacks the ability `drop`, but `coin` is left unused
    fun doubled(coin: Coin): (Coin, Coin) { (coin, coin) }
//                                           ^ `abilities::Coin` lacks the ability `copy`, but it is used again later, so this must copy it
    fun read(coin: &Coin): Coin { *coin }
//                                ^ `abilities::Coin` lacks the ability `copy`, but reading it here copies it
    fun overwritten(place: &mut Coin, coin: Coin) { *place = coin }
//                                                  ^ `abilities::Coin` lacks the ability `drop`, but this drops the old value
    fun compared(a: Coin, b: Coin): bool { a == b }
//                                         ^ `abilities::Coin` lacks the ability `drop`, but comparing it drops it; compare references instead
    fun constrained() { needs_copy<Coin>() }
//                      ^ `abilities::Coin` lacks the ability `copy`
    fun stored(owner: &signer, coin: Coin) { move_to(owner, coin) }
//                                           ^ `abilities::Coin` lacks the ability `key`
    fun unset(is_set: bool): u64 { let x; if (is_set) x = 1; x }
//                                                           ^ `x` may have no value yet
    fun moved(x: u64): u64 { let y = move x; x + y }
//                                   ^ cannot move `x`, which is used later
}
