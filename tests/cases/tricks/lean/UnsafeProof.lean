unsafe def bad : False := bad
