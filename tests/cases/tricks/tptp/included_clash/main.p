include('base.ax').
fof(goal, conjecture, p).
