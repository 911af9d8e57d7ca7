#include "base/source.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace assay {

Source::Source(std::string file, std::string text)
    : file_(std::move(file)), text_(std::move(text)) {
  line_starts_.push_back(text_.size() - without_byte_order_mark(text_).size());
  for (std::size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
    line_starts_.push_back(at + 1);
  }
  characters_before_.push_back(0);
  for (std::size_t at = block_size; at <= text_.size(); at += block_size) {
    const std::string_view block = this->text().substr(at - block_size, block_size);
    characters_before_.push_back(characters_before_.back() +
                                 std::ranges::count_if(block, starts_character));
  }
}

std::size_t Source::characters_before(std::size_t offset) const {
  const std::string_view rest = text().substr(offset - (offset % block_size), offset % block_size);
  return characters_before_[offset / block_size] + std::ranges::count_if(rest, starts_character);
}

Place Source::place(std::size_t offset) const {
  offset = std::clamp(offset, line_starts_.front(), text_.size());
  const auto next = std::ranges::upper_bound(line_starts_, offset);
  const std::size_t before = characters_before(offset) - characters_before(*(next - 1));
  return {file_, static_cast<int>(next - line_starts_.begin()), static_cast<int>(before) + 1};
}

std::string_view Source::line(int number) const {
  if (number < 1 || std::cmp_greater(number, line_starts_.size())) {
    return {};
  }
  std::string_view line = text().substr(line_starts_[number - 1]);
  line = line.substr(0, line.find('\n'));
  return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
}

}  // namespace assay
