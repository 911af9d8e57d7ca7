(* Theorem later : 1 = 1. Proof. reflexivity. Qed. (* "*)" *) *)
