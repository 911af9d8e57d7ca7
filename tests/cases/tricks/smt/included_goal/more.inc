(assert (not (> x 0)))
(check-sat)
