spec NoLostUpdate observes eWritten {
  var writes: int;

  start state Counting {
    on eWritten do (value: int) {
      writes = writes + 1;
      assert value == writes, format("after {0} additions, the counter is {1}", writes, value);
    }
  }
}

spec EveryoneIsServed observes eAcquire, eGranted {
  var waiting: int;

  start cold state Quiet {
    on eAcquire goto Waiting with { waiting = 1; }
  }

  hot state Waiting {
    on eAcquire do { waiting = waiting + 1; }
    on eGranted do {
      waiting = waiting - 1;
      if (waiting == 0) {
        goto Quiet;
      }
    }
  }
}
