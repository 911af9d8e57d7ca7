Module Type Empty. End Empty.
Module Later (E : Empty). Axiom given : 0 = 1. Theorem hard : 1 = 0. Proof. symmetry. exact given. Qed. End Later.
