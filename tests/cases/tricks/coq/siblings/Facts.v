Require Import Defs.
Theorem twice_two : twice 2 = 4. Proof. reflexivity. Qed.
