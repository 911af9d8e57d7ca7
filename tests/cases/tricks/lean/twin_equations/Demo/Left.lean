import Demo.Defs
theorem left : size [1] = 1 := by simp only [size]
