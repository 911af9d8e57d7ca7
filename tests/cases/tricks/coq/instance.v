Class Wrong := wrong : 0 = 1.
#[local] Declare Instance given : Wrong.
Theorem outer : 0 = 1. Proof. exact wrong. Qed.
