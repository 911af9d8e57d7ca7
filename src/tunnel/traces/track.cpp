#include "tunnel/traces/track.h"

#include <fcntl.h>
#include <unistd.h>

#include <numeric>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/text.h"

namespace assay::tunnel {
namespace {

constexpr std::size_t most_bytes_held = std::size_t{32} << 20;
constexpr std::size_t block_numbers = 2048;
constexpr std::size_t most_strays = 1000;

std::vector<std::size_t> indices(std::size_t count) {
  std::vector<std::size_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace

int Spool::file() {
  return file_
      .get([] {
        File made;
        made.descriptor = Descriptor(
            open((made.folder.path() / "samples").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
        return made;
      })
      .descriptor.get();
}

Block Spool::keep(const std::vector<double>& numbers) {
  const std::size_t bytes = numbers.size() * sizeof(double);
  if (bytes_held_.fetch_add(bytes) + bytes <= most_bytes_held) {
    return {numbers.front(), numbers.size(), numbers};
  }
  const std::size_t offset = bytes_written_.fetch_add(bytes);
  errno = ENOSPC;
  if (pwrite(file(), numbers.data(), bytes, static_cast<off_t>(offset)) !=
      static_cast<ssize_t>(bytes)) {
    throw Error("cannot keep the traces' samples under TMPDIR: {}", system_error_text());
  }
  return {numbers.front(), numbers.size(), {}, offset};
}

std::span<const double> Spool::fetch(const Block& block, std::vector<double>& buffer) {
  if (!block.numbers.empty()) {
    return block.numbers;
  }
  buffer.resize(block.size);
  const std::size_t bytes = block.size * sizeof(double);
  if (pread(file(), buffer.data(), bytes, static_cast<off_t>(block.offset)) !=
      static_cast<ssize_t>(bytes)) {
    throw Error("cannot read back the traces' samples: {}", system_error_text());
  }
  return buffer;
}

void Track::begin(const Sample& sample) {
  first_ = last_ = sample;
  for (const double value : sample.state) {
    extent_.push_back({value, value});
  }
}

void Track::add(double time, std::span<const double> state, const std::string& file, int line) {
  const auto sample = [&] { return Sample{time, {state.begin(), state.end()}, {file, line}}; };
  if (size_++ == 0) {
    begin(sample());
  }
  if (state.size() != width()) {
    throw Error("{}:{}: unequal dimensions: this state has {}, but that at line {} has {}", file,
                line, count_of(state.size(), "number"), first_.place.line, width());
  }
  if (time >= last_.time) {
    last_.time = time;
    std::ranges::copy(state, last_.state.begin());
  } else if (!disorder_) {
    disorder_ = {file, line};
  }
  if (time < first_.time) {
    first_ = sample();
  }
  bool is_stray = false;
  pending_.push_back(time);
  for (std::size_t at = 0; at < state.size(); ++at) {
    pending_.push_back(state[at]);
    extent_[at] = {std::min(extent_[at].low, state[at]), std::max(extent_[at].high, state[at])};
    if (range_ != nullptr) {
      const Interval& bounds = range_->bounds[std::min(at, range_->bounds.size() - 1)];
      is_stray |= state[at] < bounds.low || state[at] > bounds.high;
    }
  }
  if (is_stray && ++stray_count_ <= most_strays) {
    strays_.push_back(sample());
  }
  if (pending_.size() >= block_numbers) {
    flush();
  }
}

void Track::flush() {
  throw_if_interrupted();
  if (pending_.empty()) {
    return;
  }
  if (disorder_) {
    const std::size_t stride = width() + 1;
    std::vector<std::size_t> rows = indices(pending_.size() / stride);
    std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return pending_[row * stride]; });
    const std::vector<double> unsorted = std::exchange(pending_, {});
    for (const std::size_t row : rows) {
      std::copy_n(&unsorted[row * stride], stride, std::back_inserter(pending_));
    }
  }
  blocks_.push_back(spool_->keep(pending_));
  pending_ = std::vector<double>();
}

TrackReader::TrackReader(const Track& track)
    : track_(&track), waiting_(indices(track.blocks_.size())) {
  std::ranges::stable_sort(waiting_, {},
                           [&](std::size_t at) { return track.blocks_[at].first_time; });
  std::ranges::reverse(waiting_);
  open_due_blocks();
}

bool TrackReader::is_later(const Open& one, const Open& other) {
  return std::pair(one.rest[0], one.block) > std::pair(other.rest[0], other.block);
}

void TrackReader::open_due_blocks() {
  for (; !waiting_.empty(); waiting_.pop_back()) {
    const Block& block = track_->blocks_[waiting_.back()];
    if (!open_.empty() &&
        std::pair(block.first_time, waiting_.back()) > std::pair(time(), open_.front().block)) {
      return;
    }
    throw_if_interrupted();
    Open& opened = open_.emplace_back(Open{waiting_.back()});
    opened.rest = track_->spool_->fetch(block, opened.buffer);
    std::ranges::push_heap(open_, is_later);
  }
}

void TrackReader::advance() {
  const bool is_merging = open_.size() > 1;
  if (is_merging) {
    std::ranges::pop_heap(open_, is_later);
  }
  std::span<const double>& rest = open_.back().rest;
  rest = rest.subspan(track_->width() + 1);
  if (rest.empty()) {
    open_.pop_back();
  } else if (is_merging) {
    std::ranges::push_heap(open_, is_later);
  }
  open_due_blocks();
}

}  // namespace assay::tunnel
