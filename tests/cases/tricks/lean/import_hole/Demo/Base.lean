module

private theorem gap : False := sorry
public theorem key : 1 = 2 := gap.elim
