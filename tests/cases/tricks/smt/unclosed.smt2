(set-logic ALL)
(declare-const x Int)
(assert (not (= (+ x x) (* 2 x))))
(check-sat)
(assert (> x
