cnf(a, axiom, p(a)).
cnf(b, axiom, ~p(X) | q(X)).
cnf(goal, negated_conjecture, ~q(a)).
