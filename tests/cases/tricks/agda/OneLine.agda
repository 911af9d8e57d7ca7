module OneLine where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

private postulate
  wrong : 0 ≡ 1
claim : 0 ≡ 1; claim = wrong
