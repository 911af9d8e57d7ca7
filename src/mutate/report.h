#pragma once

#include <memory>

#include "mutate/mutate.h"
#include "report/report.h"

namespace assay::mutate {

std::unique_ptr<report::Report> make_report(Result result, const Options& options);

}  // namespace assay::mutate
