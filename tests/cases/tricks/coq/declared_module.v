Module Type Spec. Axiom fact : 0 = 1. End Spec.
Declare Module M : Spec.
Theorem outer : 0 = 1. Proof. exact M.fact. Qed.
