fof(a, axiom, p).
fof(goal, conjecture, p &).
