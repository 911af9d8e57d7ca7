Definition U := Type.
Theorem own : exists t : U, t = U. Proof. exists U. reflexivity. Qed.
