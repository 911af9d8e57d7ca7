#pragma once

#include <memory>

#include "mine/mine.h"
#include "report/report.h"

namespace assay::mine {

std::unique_ptr<report::Report> make_report(Result result);

}  // namespace assay::mine
