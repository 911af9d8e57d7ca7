enum Colour { RED = 5, GREEN = 2 }
type Point = (x: int, y: int);

machine Copies {
  start state S {
    entry {
      var a, b: seq[Point];
      var m: map[int, seq[Point]];
      var p: Point;
      a += (0, (x = 1, y = 2));
      b = a;
      b[0].x = 9;
      a += (1, a[0]);
      m[1] = a;
      m[1][1].y = 7;
      m[2] = m[1];
      m[2] -= 0;
      assert a[0].x == 1 && a[1].y == 2 && b[0].x == 9 && sizeof(m[1]) == 2 && m[2][0].y == 7;
      foreach (p in a) {
        a += (0, p);
      }
      assert sizeof(a) == 4;
    }
  }
}
test okCopies [main=Copies]: { Copies };

machine Slots {
  start state S {
    entry {
      var s, copy: set[int];
      var outer, other: (m: map[int, int]);
      s += (1); s += (2); s += (3); s += (4);
      s -= 1; s -= 3;
      copy = s;
      s += (5); s += (6); s += (7);
      copy += (5);
      assert format("{0}", s) == "(<6>, <2>, <5>, <4>, <7>)", format("{0}", s);
      assert format("{0}", copy) == "(<2>, <4>, <5>)";
      outer.m[1] = 1; outer.m[2] = 2;
      outer.m -= 1;
      other = outer;
      outer.m[3] = 3; other.m[3] = 3;
      assert keys(outer.m)[0] == 3 && keys(other.m)[0] == 2 && outer == other;
    }
  }
}
test okSlots [main=Slots]: { Slots };

machine Numbers {
  start state S {
    entry {
      var big: int;
      var a: any;
      big = 2147483647;
      assert big + 1 > big && -7 / 2 == -3 && -7 % 2 == -1;
      assert (big * 2 + 5) % 10 == 3;
      assert (2.9 to int) == 2 && (3 to float) / 2.0 == 1.5;
      assert default(Colour) == GREEN && (RED to int) == 5;
      assert 16777217.0 == 16777216.0;
      a = 1;
      assert a != 1.0 && a == 1;
    }
  }
}
test okNumbers [main=Numbers]: { Numbers };

machine Text {
  start state S {
    entry {
      var m: map[string, bool];
      var q: seq[float];
      m["k"] = true;
      q += (0, 1.5);
      assert format("{0}|{1}|{2}|{3}", (1, RED), (x = 1, y = 2), m, q) == "<1,5,>|<x:1, y:2, >|(<k->True>)|(1.5)";
      assert format("{{{0}}}", this) == "{{Text(1)}}";
      assert "a" + "b" == "ab" && "B" < "a" && "A" < "a";
    }
  }
}
test okText [main=Text]: { Text };

machine Order {
  var n: int;
  fun Bump(): int {
    n = n + 1;
    return 0;
  }
  start state S {
    entry {
      n = 1;
      assert n + Bump() == 2;
      assert (n, Bump()).0 == 2;
      assert true || Bump() == 0;
      assert n == 3, format("{0}", Bump());
      assert n == 3;
    }
  }
}
test okOrder [main=Order]: { Order };

machine MissingKey {
  start state S {
    entry {
      var m: map[int, int];
      m[1] = 1;
      print format("{0}", m[choose(3)]);
    }
  }
}
test bugMissingKey [main=MissingKey]: { MissingKey };

machine DuplicateKey {
  start state S {
    entry {
      var m: map[int, int];
      m += (1, 1);
      m += (choose(2), 2);
    }
  }
}
test bugDuplicateKey [main=DuplicateKey]: { DuplicateKey };

machine Index {
  start state S {
    entry {
      var q: seq[int];
      q += (0, 1);
      q -= choose(2);
    }
  }
}
test bugIndex [main=Index]: { Index };

machine Division {
  start state S {
    entry {
      var n: int;
      n = 6 / choose(4);
    }
  }
}
test bugDivision [main=Division]: { Division };

machine InnerCast {
  start state S {
    entry {
      var a: any;
      var p: Point;
      var n: int;
      a = (x = "one", y = 2);
      p = a as Point;
      if ($) {
        n = p.x;
      }
    }
  }
}
test bugInnerCast [main=InnerCast]: { InnerCast };

machine EmptyChoice {
  start state S {
    entry {
      var s: set[int];
      var n: int;
      n = choose(s);
    }
  }
}
test bugEmptyChoice [main=EmptyChoice]: { EmptyChoice };
