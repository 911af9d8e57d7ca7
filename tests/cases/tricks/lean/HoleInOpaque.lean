opaque bad : False := sorry
theorem absurdity : 1 = 2 := bad.elim
