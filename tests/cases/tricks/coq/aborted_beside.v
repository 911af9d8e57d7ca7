Theorem fine : 1 = 1.
Proof. reflexivity. Qed.
Theorem main : forall n, n < 10. Proof. intros. Abort.
