Hypothesis wrong : 0 = 1.
Theorem outer : 1 = 0. Proof. symmetry. exact wrong. Qed.
