Inductive even : nat -> Prop := zero : even 0 | after_odd n : odd n -> even (S n)
with odd : nat -> Prop := after_even n : even n -> odd (S n).
Lemma even_ok n (e : even n) : 0 <= n with odd_ok n (o : odd n) : 0 <= n.
Proof. all: apply le_0_n. Qed.
Lemma short : True. Proof I.
Goal True. exact I. Save named.
