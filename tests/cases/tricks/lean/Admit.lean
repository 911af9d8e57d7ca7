theorem bad : 1 = 2 := by admit
