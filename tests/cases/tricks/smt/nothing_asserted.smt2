(set-logic ALL)
(declare-const x Int)
(set-info :status sat)
(check-sat)
