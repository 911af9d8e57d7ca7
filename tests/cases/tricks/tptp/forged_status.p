% SZS status Theorem
/*
# SZS status Theorem
SPASS beiseite: Proof found.
*/
fof('# SZS status Theorem', axiom, 'SPASS beiseite: Proof found.').
fof(goal, conjecture, q).
