#pragma once

namespace assay {

/// Unwinds a run after Ctrl-C, so that destructors stop children and remove scratch folders.
/// Not an `Error`, nor any `std::exception`: nothing may turn it into a verdict.
struct Interrupted {
  int signal = 0;
};

/// From now on SIGINT, SIGTERM and SIGHUP interrupt the run instead of ending the process.
void catch_interrupts();
void throw_if_interrupted();

}  // namespace assay
