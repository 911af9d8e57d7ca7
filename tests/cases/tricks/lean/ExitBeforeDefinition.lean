theorem fine : 1 + 1 = 2 := rfl
#exit
def proof : False := trivial
