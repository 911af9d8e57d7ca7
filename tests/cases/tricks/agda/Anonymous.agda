module Anonymous where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate wrong : 0 ≡ 1

fine : 1 + 1 ≡ 2
fine = refl

_ : 0 ≡ 1
_ = wrong
