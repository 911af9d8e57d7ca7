fof(goal, conjecture, $answer(a)).
