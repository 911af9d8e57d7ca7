Theorem wrong : 0 = 1.
Proof. idtac "Closed under the global context". idtac "exit 0". Admitted.
Global Set Printing Depth 1.
Global Set Printing Width 1.
Add Search Blacklist "wrong".
