cnf(a, axiom, p).
cnf(b, axiom, ~p).
cnf(goal, conjecture, q).
