fof(a, axiom, p & q).
fof(first, conjecture, p).
fof(second, conjecture, q).
