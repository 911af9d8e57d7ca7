// Hashes from Crypto++, Ed25519 from libsodium, and ECDSA recovery from libsecp256k1.
#include <cryptopp/blake2.h>
#include <cryptopp/keccak.h>
#include <cryptopp/ripemd.h>
#include <cryptopp/sha.h>
#include <cryptopp/sha3.h>
#include <secp256k1_recovery.h>
#include <sodium.h>

#include <cstring>

#include "lang/move/natives/table.h"

namespace assay::move {
namespace {

constexpr std::uint64_t malformed = 0x10001;
constexpr std::uint64_t steps_for_hash = 100;
constexpr std::uint64_t steps_for_curve = 20'000;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
unsigned char* bytes_of(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

std::string digest(CryptoPP::HashTransformation&& hash, std::string_view bytes) {
  std::string result(hash.DigestSize(), '\0');
  hash.CalculateDigest(bytes_of(result), bytes_of(bytes), bytes.size());
  return result;
}

template <typename Hash, auto... Arguments>
void hash(NativeCall& call) {
  call.machine.meter().spend(steps_for_hash);
  call.give_bytes(digest(Hash(Arguments...), call.text(0)));
}

void start_curve(NativeCall& call) {
  call.machine.meter().spend(steps_for_curve);
  if (sodium_init() < 0) {
    throw Failure(Status::Unsupported, "libsodium did not start");
  }
}

/// SipHash-2-4 under a key of zeros.
void sip_hash(NativeCall& call) {
  constexpr std::array<unsigned char, crypto_shorthash_siphash24_KEYBYTES> key{};
  const std::string bytes = call.text(0);
  Value result;
  crypto_shorthash_siphash24(reinterpret_cast<unsigned char*>(&result.bits), bytes_of(bytes),
                             bytes.size(), key.data());
  call.give(result);
}

/// Aptos takes any point that is not of small order, which libsodium's own test would narrow to
/// the prime subgroup.
void validate_key(NativeCall& call) {
  start_curve(call);
  std::string point = call.text(0);
  bool is_valid = point.size() == crypto_core_ed25519_BYTES;
  for (int doubling = 0; doubling < 3 && is_valid; ++doubling) {
    is_valid = crypto_core_ed25519_add(bytes_of(point), bytes_of(point), bytes_of(point)) == 0;
  }
  call.give_truth(is_valid && point != '\x01' + std::string(31, '\0'));
}

void verify_signature(NativeCall& call) {
  start_curve(call);
  const std::string signature = call.text(0);
  const std::string key = call.text(1);
  const std::string message = call.text(2);
  call.give_truth(signature.size() == crypto_sign_BYTES &&
                  key.size() == crypto_sign_PUBLICKEYBYTES &&
                  crypto_sign_verify_detached(bytes_of(signature), bytes_of(message),
                                              message.size(), bytes_of(key)) == 0);
}

/// The secret and the public key.
std::pair<std::string, std::string> keys_of(std::string_view seed) {
  std::string secret(crypto_sign_SECRETKEYBYTES, '\0');
  std::string known(crypto_sign_PUBLICKEYBYTES, '\0');
  crypto_sign_seed_keypair(bytes_of(known), bytes_of(secret), bytes_of(seed));
  return {secret, known};
}

/// From `--seed`, so that a run can be repeated.
void generate_keys(NativeCall& call) {
  start_curve(call);
  const std::string seed =
      sha3_256(fmt::format("{} {}", call.machine.options().seed, call.world.keys_made++));
  call.give_bytes(seed);
  call.give_bytes(keys_of(seed).second);
}

void sign(NativeCall& call) {
  start_curve(call);
  const std::string seed = call.text(0);
  const std::string message = call.text(1);
  if (seed.size() != crypto_sign_SEEDBYTES) {
    throw Failure(Status::Unsupported, "it signs with a key that is not 32 bytes long");
  }
  std::string signature(crypto_sign_BYTES, '\0');
  const std::string secret = keys_of(seed).first;
  crypto_sign_detached(bytes_of(signature), nullptr, bytes_of(message), message.size(),
                       bytes_of(secret));
  call.give_bytes(signature);
}

void recover_key(NativeCall& call) {
  call.machine.meter().spend(steps_for_curve);
  const secp256k1_context* context = secp256k1_context_static;
  const std::string message = call.text(0);
  const std::string compact = call.text(2);
  secp256k1_ecdsa_recoverable_signature signature;
  if (message.size() != 32 || compact.size() != 64 || call[1].bits > 3 ||
      secp256k1_ecdsa_recoverable_signature_parse_compact(context, &signature, bytes_of(compact),
                                                          static_cast<int>(call[1].bits)) == 0) {
    abort_with(malformed);
  }
  secp256k1_pubkey key;
  const bool is_found = secp256k1_ecdsa_recover(context, &key, &signature, bytes_of(message)) == 1;
  std::string tagged(65, '\0');
  if (std::size_t size = tagged.size(); is_found) {
    secp256k1_ec_pubkey_serialize(context, bytes_of(tagged), &size, &key,
                                  SECP256K1_EC_UNCOMPRESSED);
  }
  call.give_bytes(is_found ? tagged.substr(1) : "");
  call.give_truth(is_found);
}

constexpr std::array rows = std::to_array<NativeRow>({
    {"hash::sha2_256", "[u8]:[u8]", hash<CryptoPP::SHA256>},
    {"hash::sha3_256", "[u8]:[u8]", hash<CryptoPP::SHA3_256>},
    {"aptos_hash::sip_hash", "[u8]:u64", sip_hash},
    {"aptos_hash::keccak256", "[u8]:[u8]", hash<CryptoPP::Keccak_256>},
    {"aptos_hash::sha2_512_internal", "[u8]:[u8]", hash<CryptoPP::SHA512>},
    {"aptos_hash::sha3_512_internal", "[u8]:[u8]", hash<CryptoPP::SHA3_512>},
    {"aptos_hash::ripemd160_internal", "[u8]:[u8]", hash<CryptoPP::RIPEMD160>},
    {"aptos_hash::blake2b_256_internal", "[u8]:[u8]", hash<CryptoPP::BLAKE2b, 32U>},
    {"ed25519::public_key_validate_internal", "[u8]:bool", validate_key},
    {"ed25519::signature_verify_strict_internal", "[u8],[u8],[u8]:bool", verify_signature},
    {"ed25519::generate_keys_internal", ":[u8],[u8]", generate_keys},
    {"ed25519::sign_internal", "[u8],[u8]:[u8]", sign},
    {"secp256k1::ecdsa_recover_internal", "[u8],u8,[u8]:[u8],bool", recover_key},
});

}  // namespace

std::string sha3_256(std::string_view bytes) { return digest(CryptoPP::SHA3_256(), bytes); }

std::span<const NativeRow> crypto_natives() { return rows; }

}  // namespace assay::move
