% SZS status Theorem
