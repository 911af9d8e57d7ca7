theorem t : True := trivial
