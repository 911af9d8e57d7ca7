// OpenTelemetry's JSON encoding, as one document or one on each line.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/files.h"

namespace assay::tunnel {

struct Attribute {
  std::string text;
  std::vector<double> numbers;
};

using Attributes = std::map<std::string, Attribute, std::less<>>;

struct OtlpSpan {
  std::string name;
  std::string trace;
  std::string id;
  std::string parent;
  /// Nanoseconds since 1970. 0 if absent.
  long double start = 0;
  long double end = 0;
  Attributes attributes;
  int line = 0;
};

/// Hands over each span, with its resource's attributes, without holding the file. Throws on a
/// fault, naming the line.
void read_otlp(const fs::path& file,
               const std::function<void(const OtlpSpan&, const Attributes&)>& take);

}  // namespace assay::tunnel
