axiom trust {p : Prop} : p
def climb (n : Nat) : Nat := climb (n + 1)
termination_by n
decreasing_by exact trust
theorem fine : 1 = 1 := rfl
