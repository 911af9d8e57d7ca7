private def one := 1
def left := one
