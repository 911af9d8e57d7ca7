axiom oracle : False
theorem fine : 1 + 1 = 2 := rfl
