Theorem main : forall n, n + 0 = n. Proof. Fail reflexivity. Abort.
Theorem main : forall n, n + 0 = n. Proof. intros. now rewrite <- plus_n_O. Qed.
Fail Lemma ill_typed : 0 = true.
