// Sees what the program writes, while its descriptors stay what they were.
#pragma once

namespace assay::tracer {

void watch_output();

}  // namespace assay::tracer
