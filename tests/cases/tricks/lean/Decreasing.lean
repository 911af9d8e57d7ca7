def spin (n : Nat) : Nat := if n = 0 then 0 else spin (n + 1)
termination_by n
decreasing_by sorry
theorem same : spin 1 = spin 1 := rfl
