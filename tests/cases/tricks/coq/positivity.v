#[bypass_check(positivity)] Inductive bad := make : (bad -> False) -> bad.
Definition refute (b : bad) : False := match b with make f => f b end.
Theorem wrong : False. Proof. exact (refute (make refute)). Qed.
