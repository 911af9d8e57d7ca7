// How likely two values are to correspond, by their names, types and roles alone.
#pragma once

#include "port/compare/rows.h"

namespace assay::port {

/// Among more than so many, some will agree by chance.
inline constexpr std::size_t many_columns = 30;

/// Its length is a guess, so what is read may run past it. That of a slice argument is a safer one.
bool has_no_known_end(const trace::Leaf& rust);

/// The last part of a path, and the last two, without their punctuation.
struct LeafName {
  std::string last;
  std::string longer;
};

class Priors {
 public:
  Priors(const Survey& survey, const Pair& pair, std::span<const Row> rows, bool is_output);

  /// Of the columns at these places. None if they are not to be tried at all.
  std::optional<double> of(std::size_t c, std::size_t rust) const;

 private:
  double by_role(const Column& c, const Column& rust, bool share_a_name) const;
  double by_type(const Column& c, const Column& rust, bool share_a_name) const;
  double as_output(const Column& c, const Column& rust) const;
  bool is_ever_written(const Column& output) const;
  /// Then it is more than a status.
  bool is_ever_telling(const Column& output) const;

  std::span<const Column> c_;
  std::span<const Column> rust_;
  std::span<const Column> c_inputs_;
  std::span<const Row> rows_;
  bool is_output_;
  const Pair& pair_;
  std::vector<LeafName> c_names_;
  std::vector<LeafName> rust_names_;
  std::vector<bool> c_has_namesake_;
  std::vector<bool> rust_has_namesake_;
};

}  // namespace assay::port
