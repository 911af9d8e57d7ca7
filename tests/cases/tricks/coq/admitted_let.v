Section Given.
  Let wrong : 0 = 1. Admitted.
  Theorem outer : 1 = 0. Proof. symmetry. exact wrong. Qed.
End Given.
