structure Box where
  size : Nat := sorry
theorem fine : 1 + 1 = 2 := rfl
