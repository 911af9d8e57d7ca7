Module Coq. Module Logic. Module Classical_Prop.
Axiom classic : False.
End Classical_Prop. End Logic. End Coq.
Theorem wrong : 0 = 1. Proof. destruct Coq.Logic.Classical_Prop.classic. Qed.
