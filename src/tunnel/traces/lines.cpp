// wt's format: {"t": number, "state": [number]} on each line.
#include <simdjson.h>

#include "base/error.h"
#include "base/text.h"
#include "tunnel/traces/traces.h"

namespace assay::tunnel {
namespace {

constexpr std::size_t most_line_mebibytes = 4;

class LineReader {
 public:
  LineReader(const fs::path& file, Track& track) : file_(file), track_(track) {}

  void take(std::string_view piece) {
    const std::size_t searched = text_.size();
    text_.reserve(searched + piece.size() + simdjson::SIMDJSON_PADDING);
    text_.append(piece);
    std::size_t begin = 0;
    for (std::size_t end = text_.find('\n', searched); end != std::string::npos;
         end = text_.find('\n', begin)) {
      read_line(std::string_view(text_).substr(begin, end - begin));
      begin = end + 1;
      line_ += line_ < INT32_MAX ? 1 : 0;
    }
    text_.erase(0, begin);
    if (text_.size() > most_line_mebibytes << 20) {
      fail(fmt::format("the line is past the limit of {} MiB", most_line_mebibytes));
    }
  }

 private:
  void read_line(std::string_view line) {
    line = line_ == 1 ? without_byte_order_mark(line) : line;
    simdjson::dom::object sample;
    if (parser_.parse(line.data(), line.size(), false).get(sample) != simdjson::SUCCESS) {
      if (trim(line).empty()) {
        return;
      }
      const std::string lower = lower_case(line);
      fail(contains(lower, "nan") || contains(lower, "inf")
               ? "NaN and infinity cannot be measured"
               : R"(expected JSON such as {"t": 0.5, "state": [1.0]})",
           line);
    }
    double time = 0;
    simdjson::dom::array numbers;
    if (sample["t"].get(time) != simdjson::SUCCESS) {
      fail("expected a number for `t`", line);
    }
    if (sample["state"].get(numbers) != simdjson::SUCCESS) {
      fail("expected an array of numbers for `state`", line);
    }
    state_.clear();
    for (const simdjson::dom::element number : numbers) {
      if (number.get(state_.emplace_back()) != simdjson::SUCCESS) {
        fail("expected only numbers in `state`", line);
      }
    }
    track_.add(time, state_, file_, line_);
  }

  [[noreturn]] void fail(std::string_view cause, std::string_view line = {}) const {
    throw Error("{}:{}: {}\n{:>6} | {}", file_, line_, cause, line_,
                shorten(trim(line.empty() ? text_ : line), 160));
  }

  std::string file_;
  Track& track_;
  simdjson::dom::parser parser_;
  /// What is not yet a whole line.
  std::string text_;
  std::vector<double> state_;
  int line_ = 1;
};

}  // namespace

void read_lines(const fs::path& file, Track& track) {
  LineReader reader(file, track);
  read_pieces(file, [&](std::string_view piece) {
    reader.take(piece);
    return true;
  });
  reader.take("\n");
  track.flush();
}

}  // namespace assay::tunnel
