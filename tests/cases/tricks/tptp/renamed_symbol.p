fof(a, axiom, p('a b')).
fof(goal, conjecture, p(a_a32_b)).
