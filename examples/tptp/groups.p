% A group in which each element is its own inverse is commutative.
fof(associative, axiom, ![X, Y, Z]: times(times(X, Y), Z) = times(X, times(Y, Z))).
fof(identity, axiom, ![X]: times(e, X) = X).
fof(inverse, axiom, ![X]: times(inverse(X), X) = e).
fof(involution, hypothesis, ![X]: times(X, X) = e).
fof(commutative, conjecture, ![X, Y]: times(X, Y) = times(Y, X)).
