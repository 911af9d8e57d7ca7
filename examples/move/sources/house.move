/// Second-price auctions: the highest bidder wins, and pays the next bid or the reserve.
module auction::house {
    use auction::credit::{Self, Credit};
    use std::signer;

    const EOWN_LOT: u64 = 1;
    const EBELOW_RESERVE: u64 = 2;
    const EALREADY_BID: u64 = 3;

    const FEE_BASIS_POINTS: u128 = 250;

    struct Bid has store { bidder: address, stake: Credit }

    struct Lot has key { reserve: u64, bids: vector<Bid> }

    enum Outcome has copy, drop {
        Unsold,
        Sold { buyer: address, price: u64 },
    }

    public entry fun offer(seller: &signer, reserve: u64) {
        move_to(seller, Lot { reserve, bids: vector[] })
    }

    public entry fun bid(who: &signer, seller: address, amount: u64) acquires Lot {
        let bidder = signer::address_of(who);
        let lot = &mut Lot[seller];
        assert!(bidder != seller, EOWN_LOT);
        assert!(amount >= lot.reserve, EBELOW_RESERVE);
        for (i in 0..lot.bids.length()) {
            assert!(lot.bids[i].bidder != bidder, EALREADY_BID);
        };
        lot.bids.push_back(Bid { bidder, stake: credit::withdraw(who, amount) });
    }

    public fun fee(price: u64): u64 { ((price as u128) * FEE_BASIS_POINTS / 10000) as u64 }

    /// Of equal bids, the earlier wins.
    fun decide(lot: &Lot): Outcome {
        if (lot.bids.length() == 0) return Outcome::Unsold;
        let (best, price) = (0, lot.reserve);
        for (i in 1..lot.bids.length()) {
            let beaten = lot.bids[i].stake.amount();
            if (beaten > lot.bids[best].stake.amount()) {
                beaten = lot.bids[best].stake.amount();
                best = i;
            };
            if (beaten > price) price = beaten;
        };
        Outcome::Sold { buyer: lot.bids[best].bidder, price }
    }

    public entry fun close(who: &signer) acquires Lot {
        let seller = signer::address_of(who);
        let lot = move_from<Lot>(seller);
        let outcome = decide(&lot);
        let Lot { bids, .. } = lot;
        bids.destroy(|Bid { bidder, stake }| {
            match (outcome) {
                Sold { buyer, price } if buyer == bidder => {
                    let payment = stake.split(price);
                    credit::deposit(@auction, payment.split(fee(price)));
                    credit::deposit(seller, payment);
                }
                _ => {}
            };
            credit::deposit(bidder, stake);
        });
    }
}
