fof(a, axiom, p(X)).
fof(goal, conjecture, p(a)).
