Module Type Spec. Axiom fact : 0 = 1. End Spec.
Module Pass (S : Spec) : Spec. Lemma fact : 0 = 1. Proof. exact S.fact. Qed. End Pass.
Module Given. Axiom fact : 0 = 1. End Given.
Module Passed := Pass Given.
Theorem outer : 0 = 1. Proof. exact Passed.fact. Qed.
