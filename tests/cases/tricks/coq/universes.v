Unset Universe Checking.
Definition U := Type.
Definition own : U := U.
Set Universe Checking.
Theorem wrong : own = own. Proof. reflexivity. Qed.
