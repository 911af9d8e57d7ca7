Theorem fine : 1 = 1.
Proof. reflexivity. Qed.
