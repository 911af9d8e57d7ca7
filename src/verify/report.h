#pragma once

#include <memory>

#include "report/report.h"
#include "verify/verify.h"

namespace assay::verify {

std::unique_ptr<report::Report> make_report(Result result);

}  // namespace assay::verify
