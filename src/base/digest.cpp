#include "base/digest.h"

#include <cryptopp/sha.h>
#include <fmt/format.h>

#include <array>

namespace assay {
namespace {

class Hasher {
 public:
  void add(std::string_view bytes) {
    state_.Update(reinterpret_cast<const CryptoPP::byte*>(bytes.data()), bytes.size());
  }

  Digest finish() {
    std::array<CryptoPP::byte, CryptoPP::SHA256::DIGESTSIZE> sum{};
    state_.Final(sum.data());
    return fmt::format("{:02x}", fmt::join(sum, ""));
  }

 private:
  CryptoPP::SHA256 state_;
};

}  // namespace

Digest digest_bytes(std::string_view bytes) {
  Hasher hasher;
  hasher.add(bytes);
  return hasher.finish();
}

Digest digest_file(const fs::path& path) {
  Hasher hasher;
  read_pieces(path, [&](std::string_view piece) {
    hasher.add(piece);
    return true;
  });
  return hasher.finish();
}

Digest digest_parts(std::initializer_list<std::string_view> parts) {
  Hasher hasher;
  for (const std::string_view part : parts) {
    hasher.add(std::to_string(part.size()) + ':');
    hasher.add(part);
  }
  return hasher.finish();
}

}  // namespace assay
