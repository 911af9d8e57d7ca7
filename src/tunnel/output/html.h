#pragma once

#include "tunnel/ablation/ablation.h"
#include "tunnel/tunnel.h"

namespace assay::tunnel {

// One page, which needs no network and runs no script.
std::string html_text(const Result& result);
std::string html_text(const Ablation& ablation, const fs::path& project);

}  // namespace assay::tunnel
