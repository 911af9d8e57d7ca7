#pragma once

#include <memory>

#include "report/report.h"
#include "settings/settings.h"

namespace assay::audit {

/// What is installed, whether it starts inside the sandbox, and how to get the rest.
std::unique_ptr<report::Report> doctor(const settings::Settings& settings);

}  // namespace assay::audit
