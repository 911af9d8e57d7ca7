tff(neutral, conjecture, ![X: $int]: $sum(X, 0) = X).
