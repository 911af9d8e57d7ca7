instance : Nonempty Empty := sorry
theorem fine : 1 + 1 = 2 := rfl
