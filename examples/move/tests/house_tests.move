#[test_only]
module auction::house_tests {
    use auction::credit;
    use auction::house;
    use std::signer;

    fun fund(issuer: &signer, who: &signer) {
        credit::open(who);
        credit::issue(issuer, signer::address_of(who), 10000);
    }

    fun set_up(issuer: &signer, seller: &signer, first: &signer) {
        credit::open(issuer);
        credit::open(seller);
        fund(issuer, first);
        house::offer(seller, 1000);
    }

    #[test(issuer = @auction, seller = @0x5, a = @0xA, b = @0xB, c = @0xC)]
    fun the_winner_pays_the_second_price(issuer: &signer, seller: &signer, a: &signer, b: &signer, c: &signer) {
        set_up(issuer, seller, a);
        fund(issuer, b);
        fund(issuer, c);
        house::bid(a, @0x5, 2000);
        house::bid(b, @0x5, 9000);
        house::bid(c, @0x5, 4000);
        house::close(seller);
        assert!(credit::balance(@0xA) == 10000 && credit::balance(@0xC) == 10000);
        assert!(credit::balance(@0xB) == 6000);
        assert!(credit::balance(@0x5) == 3900 && credit::balance(@auction) == 100);
    }

    #[test(issuer = @auction, seller = @0x5, a = @0xA)]
    fun a_lone_bidder_pays_the_reserve(issuer: &signer, seller: &signer, a: &signer) {
        set_up(issuer, seller, a);
        house::bid(a, @0x5, 7000);
        house::close(seller);
        assert!(credit::balance(@0xA) == 9000);
    }

    #[test(issuer = @auction, seller = @0x5, a = @0xA)]
    fun an_unsold_lot_can_be_offered_again(issuer: &signer, seller: &signer, a: &signer) {
        set_up(issuer, seller, a);
        house::close(seller);
        house::offer(seller, 500);
        assert!(credit::balance(@0x5) == 0);
    }

    #[test(issuer = @auction, seller = @0x5, a = @0xA)]
    #[expected_failure(abort_code = house::EBELOW_RESERVE)]
    fun a_low_bid_is_refused(issuer: &signer, seller: &signer, a: &signer) {
        set_up(issuer, seller, a);
        house::bid(a, @0x5, 999);
    }

    #[test(issuer = @auction, seller = @0x5, a = @0xA)]
    #[expected_failure(abort_code = house::EALREADY_BID)]
    fun nobody_bids_twice(issuer: &signer, seller: &signer, a: &signer) {
        set_up(issuer, seller, a);
        house::bid(a, @0x5, 1000);
        house::bid(a, @0x5, 2000);
    }

    #[test(issuer = @auction, seller = @0x5, a = @0xA)]
    #[expected_failure(abort_code = credit::EINSUFFICIENT_FUNDS)]
    fun a_bid_must_be_covered(issuer: &signer, seller: &signer, a: &signer) {
        set_up(issuer, seller, a);
        house::bid(a, @0x5, 10001);
    }

    #[test(a = @0xA)]
    #[expected_failure(abort_code = credit::ENOT_ISSUER)]
    fun only_the_issuer_makes_credit(a: &signer) { fund(a, a) }
}
