fof(goal, conjecture, $less(1, 2)).
