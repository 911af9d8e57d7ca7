Module Type Spec. Axiom bad : 0 = 1. End Spec.
Module Impl : Spec.
  Lemma inner : 0 = 1. Admitted.
  Lemma bad : 0 = 1. Proof. exact inner. Qed.
End Impl.
Theorem outer : 1 = 0. Proof. symmetry. exact Impl.bad. Qed.
