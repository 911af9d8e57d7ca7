theorem fine : 1 + 1 = 2 := rfl
#exit
-- theorem later : False := sorry
/- notes -/
