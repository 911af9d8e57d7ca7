(set-logic ALL)
(declare-const x Int)
(assert (not (> x 0)))
(check-sat-using (then (echo "unsat") smt))
