fof(a, axiom, p).
fof(easy, conjecture, p).
fof(hard, conjecture, q).
