fof(a, axiom, p).
