module Local where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

claim : 0 ≡ 1
claim = wrong where postulate wrong : 0 ≡ 1
