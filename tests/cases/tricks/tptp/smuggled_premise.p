fof(a, negated_conjecture, $false).
fof(goal, conjecture, q).
