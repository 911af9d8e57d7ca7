#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace assay {

/// Lines and columns count from 1, columns in characters. 0 means not known.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
  friend bool operator==(const Place&, const Place&) = default;
};

/// A file's text, which can turn byte offsets into places.
class Source {
 public:
  Source(std::string file, std::string text);
  explicit Source(const fs::path& path) : Source(path.string(), read_file(path)) {}

  const std::string& file() const { return file_; }
  std::string_view text() const { return text_; }
  Place place(std::size_t offset) const;
  /// Without its line end; empty if there is no such line.
  std::string_view line(int number) const;

 private:
  static constexpr std::size_t block_size = 256;

  std::size_t characters_before(std::size_t offset) const;

  std::string file_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
  /// For each block of the text, so that a column costs little however long its line.
  std::vector<std::size_t> characters_before_;
};

}  // namespace assay
