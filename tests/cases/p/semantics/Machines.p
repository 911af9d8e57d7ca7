event eA: int;
event eB: int;
event eC;
event eDone;

machine Deferring {
  var log: string;
  start state Closed {
    entry {
      send this, eA, 1;
      send this, eC;
      send this, eB, 2;
      send this, eA, 3;
      send this, eDone;
    }
    defer eA, eDone;
    ignore eC;
    on eB goto Open with (n: int) { log = format("{0} with{1}", log, n); }
    exit { log = log + "exit"; }
  }
  state Open {
    entry (n: int) { log = format("{0} entry{1}", log, n); }
    on eA do (n: int) {
      log = format("{0} a{1}", log, n);
      raise eC;
    }
    on eC do { log = log + " raised"; }
    on eDone do { assert log == "exit with2 entry2 a1 raised a3 raised", log; }
  }
}
test okDeferring [main=Deferring]: { Deferring };

machine Receiving {
  start state S {
    entry {
      var total, passes: int;
      send this, eA, 1;
      send this, eB, 20;
      while (passes < 2) {
        passes = passes + 1;
        receive {
          case eA, eB: (n: int) {
            total = total * 100 + n;
            break;
          }
        }
      }
      assert total == 120;
      send this, halt;
      receive { case eC: { assert false; } }
      assert false;
    }
    defer eA;
  }
}
test okReceiving [main=Receiving]: { Receiving };

machine Polling {
  var polls: int;
  start state S {
    entry { send this, eC; }
    on eC do { assert polls == 0; }
    on null do {
      polls = polls + 1;
      assert polls < 3;
    }
  }
}
test bugPolling [main=Polling]: { Polling };

machine Halting {
  start state S {
    entry { raise halt; }
    exit { assert $; }
  }
}
test bugHalting [main=Halting]: { Halting };

machine Blocked {
  start state S {
    entry {
      if ($) {
        send this, eC;
      }
      receive { case eC: {} }
    }
  }
}
test bugBlocked [main=Blocked]: { Blocked };

machine NamedEntry {
  start state S {
    entry { goto T, 1; }
  }
  state T {
    entry Take;
  }
  fun Take(n: int) {}
}
test bugNamedEntry [main=NamedEntry]: { NamedEntry };

machine Racing {
  start state First {
    entry {
      new Racer((goal = this, number = 1));
      new Racer((goal = this, number = 2));
    }
    on eA do (n: int) {
      if (n == 1) {
        goto Rest;
      }
      raise eC;
    }
  }
  state Rest {
    ignore eA;
  }
}
machine Racer {
  start state S {
    entry (task: (goal: machine, number: int)) { send task.goal, eA, task.number; }
  }
}
machine Idler {
  start state S {
    entry (task: (goal: machine, number: int)) {}
  }
}
test bugRacing [main=Racing]: { Racing, Racer };
test okSwapped [main=Racing]: { Racing, Idler -> Racer };

machine Narrow receives eA; {
  start state S {
    entry {
      var plain: machine;
      plain = this;
      send plain, eA, 1;
      send plain, eC;
    }
    ignore eA, eC;
  }
}
test bugPermission [main=Narrow]: { Narrow };
