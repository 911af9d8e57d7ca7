Require Import Classical FunctionalExtensionality.
Theorem middle : forall P : Prop, P \/ ~ P. Proof. exact classic. Qed.
Theorem same : (fun n => n + 0) = (fun n => n). Proof. extensionality n. now rewrite <- plus_n_O. Qed.
