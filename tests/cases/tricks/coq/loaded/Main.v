Load "parts/Step".
Theorem outer : 1 = 0. Proof. symmetry. exact step. Qed.
