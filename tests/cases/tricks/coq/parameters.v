Parameter key : Type.
Inductive tree := leaf | node (k : key) (l r : tree).
Definition single k := node k leaf leaf.
Theorem fine : 1 = 1.
Proof. reflexivity. Qed.
