// As much of C's macros as `#if` and `#include` need.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::source {

/// All text that is given to it must outlive it.
class Macros {
 public:
  /// Takes `<a.h>` or `"a.h"`.
  using HasInclude = std::function<bool(std::string_view)>;

  /// What follows `#define`.
  void define(std::string_view definition);
  void undefine(std::string_view name) { bodies_.erase(name); }
  bool is_defined(std::string_view name) const;

  /// False too if it cannot be understood.
  bool holds(std::string_view condition, const HasInclude& has_include) const;
  /// With no space between the tokens.
  std::string expanded(std::string_view text) const;

 private:
  class Expansion;

  /// From a name to the rest of its definition, parameters included.
  boost::unordered_flat_map<std::string_view, std::string_view> bodies_;
};

}  // namespace assay::source
