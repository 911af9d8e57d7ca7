Theorem fine : 1 = 1.
Proof. reflexivity. Qed.
Goal 0 = 1. Admitted.
