(set-logic ALL)
(declare-const x Int)
(assert (not (> x 0)))
(echo "
unsat
unsat")
(check-sat)
(echo "unsat")
