// Fencing only the writes looks enough, but loses an update if a lease runs out and both workers
// read before either writes. To see it: assay test examples/p/buggy/WritesOnly.pproj
machine FenceWritesOnly {
  start state Init {
    entry { StartTwoWorkers(false); }
  }
}

test tcFenceWritesOnly [main=FenceWritesOnly]: union Service, { FenceWritesOnly };
