Require Import List.
From Queue Require Import Model Banker.

Definition run {A} (q : queue A) (c : command A) :=
  match c with
  | Push item => push q item
  | Pop => pop q
  end.

Theorem refines {A} (commands : list (command A)) (q : queue A) :
  contents (fold_left run commands q) = fold_left step commands (contents q).
Proof.
  revert q; induction commands as [| c rest IH]; intros q; [reflexivity |].
  simpl. rewrite IH. f_equal. destruct c; [apply push_contents | apply pop_contents].
Qed.
