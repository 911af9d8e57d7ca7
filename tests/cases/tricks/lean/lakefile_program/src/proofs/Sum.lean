import Sum.Defs
theorem total_200 : total 200 = 19900 := by decide
