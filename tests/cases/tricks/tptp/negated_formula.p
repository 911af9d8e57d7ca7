fof(a, lemma, p).
fof(goal, negated_conjecture, ~p).
