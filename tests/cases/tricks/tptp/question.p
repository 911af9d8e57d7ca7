fof(a, axiom, p).
fof(easy, conjecture, p).
fof(hard, question, ?[X]: q(X)).
