Theorem wrong : 0 = 1. Proof. reflexivity. Qed.
