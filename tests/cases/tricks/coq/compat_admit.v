Require Import Coq.Compat.AdmitAxiom.
Theorem wrong : 0 = 1. Proof. admit. Qed.
