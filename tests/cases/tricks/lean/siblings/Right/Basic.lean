private def one := 1
def right := one
