def IsSmall (n : Nat) : Prop := n < 10
def three : IsSmall 3 := by unfold IsSmall; omega
