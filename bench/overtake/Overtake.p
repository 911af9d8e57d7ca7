// The bug needs one machine to take 40 steps while another takes none.
event eTick;
event eFirst : bool;

machine Sprinter {
  var judge : machine;
  var ticks : int;
  start state Running {
    entry (creator : machine) { judge = creator; send this, eTick; }
    on eTick do {
      ticks = ticks + 1;
      if (ticks < 40) { send this, eTick; } else { send judge, eFirst, false; }
    }
  }
}

machine Walker {
  start state Walking {
    entry (judge : machine) { send judge, eFirst, true; }
  }
}

machine Main {
  start state Waiting {
    entry {
      new Walker(this);
      new Sprinter(this);
      receive { case eFirst: (walker : bool) { assert walker, "the walker was overtaken"; } }
    }
    ignore eFirst;
  }
}

test tcOvertake [main = Main]: { Main, Walker, Sprinter };
