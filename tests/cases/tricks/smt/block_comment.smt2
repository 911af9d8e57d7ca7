(set-logic ALL)
(declare-const x Int)
(assert (not (= (+ x x) (* 2 x))))
#| (assert false) |#
(check-sat)
