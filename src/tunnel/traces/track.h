// Traces are read once, and their numbers set down in blocks that later passes stream. So memory
// does not grow with their length, and samples may arrive in any order.
#pragma once

#include <atomic>
#include <span>

#include "base/lazy.h"
#include "process/scratch.h"
#include "tunnel/options.h"

namespace assay::tunnel {

/// Rows of a time and a state, in order of time.
struct Block {
  double first_time = 0;
  std::size_t size = 0;
  /// Empty if they are in the spool's file, at `offset`.
  std::vector<double> numbers;
  std::size_t offset = 0;
};

/// Keeps the first blocks in memory, and the rest in a scratch file. Safe to share between threads.
class Spool {
 public:
  Block keep(const std::vector<double>& numbers);
  /// `buffer` is used if they must be read.
  std::span<const double> fetch(const Block& block, std::vector<double>& buffer);

 private:
  struct File {
    process::Scratch folder;
    Descriptor descriptor;
  };

  int file();

  std::atomic<std::size_t> bytes_held_ = 0;
  std::atomic<std::size_t> bytes_written_ = 0;
  Lazy<File> file_;
};

struct Sample {
  double time = 0;
  std::vector<double> state;
  Place place;
};

/// One unit's samples, whose states all have one length.
class Track {
 public:
  /// Each sample is checked against `range`, unless that is null.
  Track(std::string unit, Spool& spool, const Range* range)
      : unit_(std::move(unit)), spool_(&spool), range_(range) {}

  /// Throws if the state's length differs from the first one's.
  void add(double time, std::span<const double> state, const std::string& file, int line);
  /// After the last sample.
  void flush();

  const std::string& unit() const { return unit_; }
  std::size_t size() const { return size_; }
  std::size_t width() const { return first_.state.size(); }
  /// By time.
  const Sample& first() const { return first_; }
  const Sample& last() const { return last_; }
  /// The least and the most in each dimension.
  const std::vector<Interval>& extent() const { return extent_; }
  /// The first sample that came before the one that it followed.
  const std::optional<Place>& disorder() const { return disorder_; }

  const Range* range() const { return range_; }
  /// The first few outside the range, and how many there are.
  const std::vector<Sample>& strays() const { return strays_; }
  std::size_t stray_count() const { return stray_count_; }

 private:
  friend class TrackReader;

  void begin(const Sample& sample);

  std::string unit_;
  Spool* spool_;
  const Range* range_;
  std::size_t size_ = 0;
  Sample first_;
  Sample last_;
  std::vector<Interval> extent_;
  std::optional<Place> disorder_;
  std::vector<Sample> strays_;
  std::size_t stray_count_ = 0;
  std::vector<double> pending_;
  std::vector<Block> blocks_;
};

/// Gives a track's samples in order of time, and those of one time in the order that they came.
class TrackReader {
 public:
  explicit TrackReader(const Track& track);

  bool is_done() const { return open_.empty(); }
  double time() const { return open_.front().rest[0]; }
  /// Good until `advance`.
  std::span<const double> state() const { return open_.front().rest.subspan(1, track_->width()); }
  void advance();

 private:
  struct Open {
    std::size_t block = 0;
    std::span<const double> rest;
    std::vector<double> buffer;
  };

  static bool is_later(const Open& one, const Open& other);
  void open_due_blocks();

  const Track* track_;
  /// The blocks, by their first times, that are still to be opened.
  std::vector<std::size_t> waiting_;
  /// A heap. It holds one block unless the samples came out of order.
  std::vector<Open> open_;
};

}  // namespace assay::tunnel
