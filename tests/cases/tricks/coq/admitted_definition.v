Definition sort (l : list nat) : list nat. Admitted.
Theorem same : forall l, sort l = sort l. Proof. reflexivity. Qed.
