#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "report/terminal.h"

namespace assay::tunnel {

struct Regime {
  double least;
  std::string_view label;
  /// As `static --json` spells it.
  std::string_view name;
  report::Tone tone;
  std::string_view colour;
};

inline constexpr double least_coherent = 0.80;

inline constexpr Regime no_evidence{0, "No evidence", "NoEvidence", report::Tone::Faint, "#888"};

inline constexpr std::array<Regime, 5> regimes{{
    {0, "Turbulent", "Turbulent", report::Tone::Red, "#e03e3e"},
    {0.30, "Aperture-dominated", "ApertureDominated", report::Tone::Amber, "#d9822b"},
    {0.50, "Hierarchical cascade", "HierarchicalCascade", report::Tone::Yellow, "#c9a800"},
    {least_coherent, "Coherent", "Coherent", report::Tone::Good, "#2a9d4a"},
    {0.95, "Phase-locked", "PhaseLocked", report::Tone::Blue, "#3b82f6"},
}};

inline const Regime& regime_of(std::optional<double> order) {
  const Regime* found = &no_evidence;
  for (const Regime& regime : regimes) {
    found = order && *order >= regime.least ? &regime : found;
  }
  return *found;
}

}  // namespace assay::tunnel
