theorem big : 123456 % 7 = 4 := by decide +kernel
