(set-option :produce-models true)
(set-logic ALL)
(declare-const x Int)
(declare-const |
unsat
| Int)
(assert (not (> x 0)))
(check-sat)
(get-value (|
unsat
|))
