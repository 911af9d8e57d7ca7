% fof(hard, conjecture, q).
fof(a, axiom, 'p'(a) /* ). */).
fof(goal, conjecture, p(a), file('x', y), [note]).
