include('Axioms/base.ax').
fof(goal, conjecture, p).
