include('absent.ax').
fof(goal, conjecture, $true).
