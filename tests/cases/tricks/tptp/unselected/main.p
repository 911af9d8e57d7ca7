include('base.ax', [b]).
fof(goal, conjecture, p).
