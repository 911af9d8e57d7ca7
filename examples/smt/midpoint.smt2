; The midpoint that a binary search takes, lo + (hi - lo) / 2, is right on 16-bit words.
(set-logic QF_BV)
(declare-const lo (_ BitVec 16))
(declare-const hi (_ BitVec 16))
(define-fun mid () (_ BitVec 16) (bvadd lo (bvlshr (bvsub hi lo) #x0001)))
(assert (bvult lo hi))

(push 1)
(assert (! (not (bvule lo mid)) :named not_below))
(check-sat)
(pop 1)

(push 1)
(assert (! (not (bvult mid hi)) :named below_the_end))
(check-sat)
(pop 1)
