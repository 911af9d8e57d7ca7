Theorem fine : 1 = 1.
Proof. reflexivity. Qed.
Module Type Facts. Lemma hard : 0 = 1. Admitted. End Facts.
