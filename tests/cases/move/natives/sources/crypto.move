// The digests of "abc" and the first vector of RFC 8032 are as other implementations give them.
module 0x42::crypto {
    use std::aptos_hash;
    use std::ed25519;
    use std::hash;
    use std::secp256k1;

    const SECRET: vector<u8> = x"9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60";
    const KEY: vector<u8> = x"d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";
    const SIGNATURE: vector<u8> = x"e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e065224901555fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b";

    #[test]
    fun digests() {
        assert!(hash::sha2_256(b"abc") == x"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        assert!(hash::sha3_256(b"abc") == x"3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532");
        assert!(aptos_hash::keccak256(b"abc") == x"4e03657aea45a94fc7d47ba826c8d667c0d1e6e33a64a036ec44f58fa12d6c45");
        assert!(aptos_hash::sha2_512_internal(b"abc") == x"ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f");
        assert!(aptos_hash::sha3_512_internal(b"abc") == x"b751850b1a57168a5693cd924b6b096e08f621827444f70d884f5d0240d2712e10e116e9192af3c91a7ec57647e3934057340b4cf408d5a56592f8274eec53f0");
        assert!(aptos_hash::ripemd160_internal(b"abc") == x"8eb208f7e05d987a9b044a8e98c6b087f15a0bfc");
        assert!(aptos_hash::blake2b_256_internal(b"abc") == x"bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319");
        assert!(aptos_hash::sip_hash(b"abc") == 4596069200710135518);
    }

    #[test]
    fun ed25519_signs_and_verifies() {
        assert!(ed25519::sign_internal(SECRET, b"") == SIGNATURE);
        assert!(ed25519::signature_verify_strict_internal(SIGNATURE, KEY, b""));
        assert!(!ed25519::signature_verify_strict_internal(SIGNATURE, KEY, b"other"));
        assert!(!ed25519::signature_verify_strict_internal(b"short", KEY, b""));
    }

    #[test]
    fun ed25519_refuses_a_key_of_small_order() {
        assert!(ed25519::public_key_validate_internal(KEY));
        assert!(!ed25519::public_key_validate_internal(x"0100000000000000000000000000000000000000000000000000000000000000"));
        assert!(!ed25519::public_key_validate_internal(b"short"));
    }

    #[test]
    fun ed25519_makes_keys() {
        let (secret, key) = ed25519::generate_keys_internal();
        let (_, next) = ed25519::generate_keys_internal();
        assert!(ed25519::signature_verify_strict_internal(ed25519::sign_internal(secret, b"m"), key, b"m"));
        assert!(key != next);
        std::debug::print(&key);
    }

    // Signed with a secret and a nonce of 1, so the key is the curve's generator.
    #[test]
    fun secp256k1_recovers_a_key() {
        let signature = x"79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f8179834367d3e88de8b9696e1a3742c352d2bf7f08198149d033a4e31223038c1ec04";
        let (key, is_found) = secp256k1::ecdsa_recover_internal(hash::sha2_256(b"abc"), 0, signature);
        assert!(is_found && key == x"79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8");
    }

    #[test, expected_failure(abort_code = 0x10001, location = secp256k1)]
    fun secp256k1_refuses_a_short_digest() { secp256k1::ecdsa_recover_internal(b"abc", 0, SIGNATURE); }

    #[test]
    fun a_derived_address_is_a_digest() {
        assert!(std::object::create_user_derived_object_address_impl(@0xA, @0xB) == @0xc168433b37d568f2c5cb143f04e177e102d9e40247cefdcb41b8dcc56caa44b0);
    }
}
