#pragma once

#include <memory>

#include "report/report.h"
#include "tunnel/ablation/ablation.h"
#include "tunnel/tunnel.h"

namespace assay::tunnel {

/// The first result's fields are at the top level, and any others' under `other_graphs`.
std::unique_ptr<report::Report> make_report(std::vector<Result> results);
/// `result` must outlive it.
std::unique_ptr<report::Report> view_report(const Result& result);
std::unique_ptr<report::Report> make_report(Ablation ablation);

void write_fields(const Result& result, report::JsonWriter& json);
void print_summary(const Result& result, report::Terminal& terminal);

}  // namespace assay::tunnel
