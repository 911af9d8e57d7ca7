theorem fine : 1 + 1 = 2 := rfl
example : 2 ^ 10 = 1024 := by native_decide
