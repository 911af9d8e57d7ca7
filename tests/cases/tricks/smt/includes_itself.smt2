(include "includes_itself.smt2")
