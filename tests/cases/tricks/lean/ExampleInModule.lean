module

public theorem fine : 1 + 1 = 2 := rfl
example : False := sorry
public example : True := trivial
