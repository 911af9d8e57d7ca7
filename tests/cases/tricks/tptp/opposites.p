fof(yes, conjecture, p).
fof(no, conjecture, ~p).
