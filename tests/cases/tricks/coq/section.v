Section Given.
  Variable n : nat.
  Hypothesis small : n < 3.
  Theorem less : n < 4. Proof. apply le_S, small. Qed.
End Given.
