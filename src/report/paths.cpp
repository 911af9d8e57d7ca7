#include "report/paths.h"

#include <iterator>

namespace assay::report {

std::string PathStyle::show(const fs::path& path) const {
  if (!path.is_absolute()) {
    return path;
  }
  if (path == standard_input) {
    return "<stdin>";
  }
  const bool related = root == "/" || is_within(path, "/" / *std::next(root.begin()));
  return related ? path.lexically_relative(root) : path;
}

}  // namespace assay::report
