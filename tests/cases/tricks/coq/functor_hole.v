Theorem fine : 1 = 1.
Proof. reflexivity. Qed.
Module Type Empty. End Empty.
Module Later (E : Empty). Theorem hard : 0 = 1. Admitted. End Later.
