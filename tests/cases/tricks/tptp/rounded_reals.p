fof(goal, conjecture, 1.00000001 = 1.00000002).
