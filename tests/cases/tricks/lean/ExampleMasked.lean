example : False := sorry
def _example : True := trivial
