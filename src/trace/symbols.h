// Names for a trace that has only addresses, from the programs that made it.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "trace/binary.h"

namespace assay::trace {

class Symbols {
 public:
  /// `modules` is a process's list of them.
  explicit Symbols(std::string_view modules);

  /// The place in `catalogue` of the function that holds the address; added if it is new.
  std::uint32_t function_at(std::uint64_t address, Catalogue& catalogue);

 private:
  struct Module {
    std::uint64_t base = 0;
    std::string build_id;
    fs::path file;
  };

  static const std::vector<Defined>& functions_of(const Module& module);

  std::vector<Module> modules_;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> known_;
};

}  // namespace assay::trace
