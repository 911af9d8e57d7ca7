event eAsk: int;
event eAnswer: int;
event eNote: int;

// Two clients ask, and the desk may forget one, or never stop.
machine Desk {
  var clients: int;
  start state S {
    entry {
      announce eNote, 2;
      new Asker((desk = this, id = 1));
      new Asker((desk = this, id = 2));
    }
    on eAsk do (id: int) {
      announce eAnswer, id;
      raise eNote, 0;
    }
    on eNote do {}
  }
}
machine Asker {
  start state S {
    entry (task: (desk: machine, id: int)) { send task.desk, eAsk, task.id; }
  }
}
machine Forgetful {
  start state S {
    entry {
      announce eAsk, 1;
      if (choose(20) > 0) {
        announce eAnswer, 1;
      }
    }
  }
}
machine Spinning {
  start state S {
    entry { send this, eAsk, 1; }
    on eAsk goto Loop;
  }
  state Loop {
    entry { send this, eC; }
    on eC goto Loop;
  }
}

spec Answered observes eAsk, eAnswer {
  var open: set[int];
  start cold state Quiet {
    on eAsk goto Owing with Ask;
  }
  hot state Owing {
    on eAsk do Ask;
    on eAnswer do (id: int) {
      open -= id;
      if (sizeof(open) == 0) {
        goto Quiet;
      }
    }
  }
  fun Ask(id: int) { open += (id); }
}
test okAnswered [main=Desk]: assert Answered in { Desk, Asker };
test bugHotAtEnd [main=Forgetful]: assert Answered in { Forgetful };
test bugHotTooLong [main=Spinning]: assert Answered in { Spinning };

// Asserted over the desk alone, it sees no question, and so cannot handle the answer.
test bugScope [main=Desk]: union (assert Answered in { Desk }), { Asker };

// A monitor sees a send before the scheduling point, so its order can differ from the target's.
spec SameOrder observes eAsk, eAnswer {
  var asked: seq[int];
  start state S {
    on eAsk do (id: int) { asked += (sizeof(asked), id); }
    on eAnswer do (id: int) {
      assert asked[0] == id;
      asked -= 0;
    }
  }
}
test bugSameOrder [main=Desk]: assert SameOrder in { Desk, Asker };

// It sees what is announced, and not what a machine raises.
spec SeesNoRaise observes eNote {
  start state S {
    on eNote do (n: int) { raise eA, n; }
    on eA goto T;
  }
  state T {
    entry (n: int) { assert n == 2; }
  }
}
test okSeesNoRaise [main=Desk]: assert SeesNoRaise, Answered in { Desk, Asker };

spec Mute observes eAnswer {
  start state S {
    ignore eAnswer;
  }
}
spec FailsAtStart observes eAnswer {
  start state S {
    entry { assert false; }
  }
}
test okMute [main=Desk]: assert Mute in { Desk, Asker };
test bugAtStart [main=Desk]: assert FailsAtStart in { Desk, Asker };

// A state that is neither hot nor cold pauses the temperature, and may end a run.
spec Warm observes eAsk, eAnswer {
  start hot state Before {
    on eAsk goto After;
  }
  state After {
    ignore eAsk, eAnswer;
  }
}
test okWarm [main=Forgetful]: assert Warm in { Forgetful };
