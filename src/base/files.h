#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace assay {

namespace fs = std::filesystem;

/// Larger inputs are refused. The largest real one known, Metamath's set.mm, has about 50 MiB.
inline constexpr std::uintmax_t max_file_bytes = std::uintmax_t{1} << 30;

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

/// Held against other processes, once they let go. If the file cannot be made, nothing is held.
class FileLock {
 public:
  explicit FileLock(const fs::path& file);

 private:
  Descriptor file_;
};

/// The text of `errno`.
std::string system_error_text();

/// Hands a regular file to `take` piece by piece, until it returns false. Throws if unreadable.
void read_pieces(const fs::path& path, const std::function<bool(std::string_view)>& take);
/// Throws if the file is past `max_file_bytes`.
void require_moderate_size(const fs::path& path);
std::string read_file(const fs::path& path);
/// At most the first `size` bytes.
std::string read_head(const fs::path& path, std::size_t size);
/// Creates missing parent folders. For scratch files: the write is not atomic.
void write_file(const fs::path& path, std::string_view bytes);
/// For a file that the user asked for: it appears whole or not at all.
void replace_file(const fs::path& path, std::string_view bytes);
/// False on failure, with the cause in `errno`.
bool write_all(int descriptor, std::string_view bytes);

/// Lexical, so both paths must be normal. A folder is within itself.
bool is_within(const fs::path& path, const fs::path& folder);
/// Absolute and normal, with links resolved in the folders but not in a file's own name.
fs::path absolute_path(const fs::path& path);
/// The nearest of `folder` and its ancestors that satisfies `wanted`, not above a repository's top.
std::optional<fs::path> find_upwards(const fs::path& folder,
                                     const std::function<bool(const fs::path&)>& wanted);

/// Unset and empty variables are alike.
std::optional<std::string> environment_variable(const char* name);
std::map<std::string, std::string> whole_environment();

/// `assay` under the XDG folder that `variable` names, or else under `fallback` in the home folder.
std::optional<fs::path> user_folder(const char* variable, const char* fallback);

}  // namespace assay
