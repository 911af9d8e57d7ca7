cnf(a, axiom, p).
cnf(b, hypothesis, ~p).
cnf(goal, negated_conjecture, ~q).
