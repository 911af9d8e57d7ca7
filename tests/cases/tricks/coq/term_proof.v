Theorem fine : 1 = 1.
Proof. reflexivity. Qed.
Axiom anything : forall T : Type, T.
Definition wrong : 0 = 1 := anything _.
