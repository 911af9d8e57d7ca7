Theorem fine : 1 = 1.
Proof. reflexivity. Qed.
Local Example wrong : 0 = 1. Admitted.
