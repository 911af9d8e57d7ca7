partial def later (n : Nat) : Nat := if n = 0 then sorry else later (n + 1)
theorem fine : 1 + 1 = 2 := rfl
