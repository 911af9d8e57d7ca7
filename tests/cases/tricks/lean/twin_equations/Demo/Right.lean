import Demo.Defs
theorem right : size [2] = 1 := by simp only [size]
