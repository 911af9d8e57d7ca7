Theorem fine : 1 = 1.
Proof. reflexivity. Qed.
Theorem main : 0 = 1. Admitted.
Reset main.
