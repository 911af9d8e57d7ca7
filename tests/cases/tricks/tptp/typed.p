tff(t, type, thing: $tType).
tff(p, type, p: thing > $o).
tff(a, type, a: thing).
tff(all, axiom, ![X: thing]: p(X)).
tff(goal, conjecture, p(a)).
