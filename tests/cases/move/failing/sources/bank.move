module 0x42::bank {
    const ELOW_BALANCE: u64 = 2;
    const FEE: u64 = 2;
    const ECLOSED: u64 = 5;

    inline fun require_funds(balance: u64, amount: u64) {
        assert!(amount <= balance, ELOW_BALANCE);
    }

    public fun pay(balance: u64, amount: u64): u64 {
        require_funds(balance, amount);
        balance - amount - FEE
    }

    public fun close() { abort (3 << 16) + ECLOSED }
}
