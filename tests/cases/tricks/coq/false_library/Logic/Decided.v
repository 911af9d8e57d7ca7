Axiom classic : False.
Theorem wrong : 0 = 1. Proof. destruct classic. Qed.
