module 0x42::storage {
    struct First has key { value: u64 }
    struct Second has key { value: u64 }

    fun partly(): u64 acquires First { First[@0x1].value + Second[@0x1].value }
//      ^ `partly` must say `acquires Second`
    fun needless() acquires First {}
//                          ^ `needless` does not acquire `First`
    fun grows<T>() { grows<vector<T>>() }
//                   ^ through this recursive call, a type grows without end
}

module 0x42::hen { public fun lay() { 0x42::egg::hatch() } }
//                                    ^ `hen` depends on `egg`, which depends on it in turn
module 0x42::egg { public fun hatch() { 0x42::hen::lay() } }
//                                      ^ `egg` depends on `hen`, which depends on it in turn
