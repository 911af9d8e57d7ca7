(* A queue as two lists, which makes both operations cheap on average. *)
Require Import List Lia.
Import ListNotations.

Record queue (A : Type) := { front : list A; back : list A }.
Arguments front {A}.
Arguments back {A}.

Definition contents {A} (q : queue A) := front q ++ rev (back q).

Definition push {A} (q : queue A) (item : A) := {| front := front q; back := item :: back q |}.

Definition pop {A} (q : queue A) :=
  match front q with
  | _ :: rest => {| front := rest; back := back q |}
  | [] => {| front := tl (rev (back q)); back := [] |}
  end.

Lemma push_contents {A} (q : queue A) item : contents (push q item) = contents q ++ [item].
Proof. unfold contents; simpl. apply app_assoc. Qed.

Lemma pop_contents {A} (q : queue A) : contents (pop q) = tl (contents q).
Proof. unfold contents, pop. destruct (front q); simpl; [apply app_nil_r | reflexivity]. Qed.

Lemma push_grows {A} (q : queue A) item : length (contents q) < length (contents (push q item)).
Proof. rewrite push_contents, app_length. simpl. lia. Qed.
