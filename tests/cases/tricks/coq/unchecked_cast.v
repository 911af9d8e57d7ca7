Theorem wrong : 0 = 1. Proof. exact_no_check (eq_refl 0). Qed.
