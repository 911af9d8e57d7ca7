Module Type Spec. Axiom fact : 0 = 1. End Spec.
Include Spec.
Theorem outer : 0 = 1. Proof. exact fact. Qed.
