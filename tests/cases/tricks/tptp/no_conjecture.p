cnf(a, axiom, p).
cnf(b, axiom, ~p).
