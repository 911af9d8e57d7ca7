fof(a, axiom, ![X]: (p(X) => p(f(X)))).
fof(b, axiom, p(a) & ~p(f(f(f(a))))).
fof(goal, conjecture, q | ~q).
