#pragma once

#include "port/port.h"
#include "port/repair/repair.h"
#include "port/script/reformat.h"
#include "report/report.h"

namespace assay::port {

std::unique_ptr<report::Report> make_report(Comparison comparison);
std::unique_ptr<report::Report> make_report(Recorded recorded);
std::unique_ptr<report::Report> make_report(Reformatted reformatted);
std::unique_ptr<report::Report> make_report(Repair repair);
std::unique_ptr<report::Report> make_lint_report(std::vector<report::Finding> findings);

}  // namespace assay::port
