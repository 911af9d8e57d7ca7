Axiom given : 0 = 1.
