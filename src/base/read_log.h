#pragma once

#include <map>
#include <set>

#include "base/files.h"

namespace assay {

/// The files that assay itself reads while this object lives. A process can have one at a time.
class ReadLog {
 public:
  ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;
  ~ReadLog();

  std::set<fs::path> files() const;
  /// Whether one of them has been written since it was first read.
  bool has_changed(const fs::path& file) const;
  static void note(const fs::path& file);

 private:
  std::map<fs::path, fs::file_time_type> files_;
};

}  // namespace assay
