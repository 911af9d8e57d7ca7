Require Egg.
Theorem hen : False. Proof. exact Egg.egg. Qed.
