Require Hen.
Theorem egg : False. Proof. exact Hen.hen. Qed.
