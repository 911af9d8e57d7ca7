(* What a first-in, first-out queue should do. *)
Require Import List.
Import ListNotations.

Inductive command (A : Type) := Push (item : A) | Pop.
Arguments Push {A}.
Arguments Pop {A}.

Definition step {A} (items : list A) (c : command A) : list A :=
  match c with
  | Push item => items ++ [item]
  | Pop => tl items
  end.
