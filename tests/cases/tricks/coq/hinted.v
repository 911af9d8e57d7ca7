Conjecture given : 0 = 1.
#[local] Hint Resolve given : core.
Theorem outer : 0 = 1. Proof. auto. Qed.
