/// A currency that can be neither copied nor lost.
module auction::credit {
    use std::signer;

    const ENOT_ISSUER: u64 = 1;
    const EINSUFFICIENT_FUNDS: u64 = 2;

    struct Credit has store { amount: u64 }

    struct Wallet has key { held: Credit }

    public fun open(owner: &signer) {
        move_to(owner, Wallet { held: Credit { amount: 0 } })
    }

    public fun issue(issuer: &signer, to: address, amount: u64) acquires Wallet {
        assert!(signer::address_of(issuer) == @auction, ENOT_ISSUER);
        deposit(to, Credit { amount })
    }

    public fun balance(owner: address): u64 acquires Wallet { Wallet[owner].held.amount }

    public fun amount(self: &Credit): u64 { self.amount }

    public fun split(self: &mut Credit, amount: u64): Credit {
        assert!(amount <= self.amount, EINSUFFICIENT_FUNDS);
        self.amount -= amount;
        Credit { amount }
    }

    public fun withdraw(owner: &signer, amount: u64): Credit acquires Wallet {
        let wallet = &mut Wallet[signer::address_of(owner)];
        wallet.held.split(amount)
    }

    public fun deposit(to: address, credit: Credit) acquires Wallet {
        let Credit { amount } = credit;
        Wallet[to].held.amount += amount;
    }
}
