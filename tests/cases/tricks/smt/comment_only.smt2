; unsat
