fof(a, axiom, p).
fof(easy, conjecture, p).
fof(hard, conjectrue, q).
