Require Import Program.
Obligation Tactic := idtac.
Program Definition small : {n : nat | n < 2} := 0.
Next Obligation. repeat constructor. Qed.
