Goal 2 + 2 = 4. Proof. reflexivity. Qed.
