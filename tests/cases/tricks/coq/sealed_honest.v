Module Type Spec. Parameter n : nat. Axiom positive : 0 < n. End Spec.
Module Impl. Definition n := 1. Lemma positive : 0 < n. Proof. constructor. Qed. End Impl.
Module Hidden : Spec := Impl.
Module Twice (S : Spec) : Spec.
  Definition n := S S.n.
  Lemma positive : 0 < n. Proof. apply le_S, S.positive. Qed.
End Twice.
Module Two := Twice Hidden.
Theorem outer : 0 < Two.n. Proof. exact Two.positive. Qed.
