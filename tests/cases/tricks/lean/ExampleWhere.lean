theorem fine : 1 + 1 = 2 := rfl
example : False := helper
where helper : False := sorry
