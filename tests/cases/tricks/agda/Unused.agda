module Unused where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate
  wrong : 0 ≡ 1

same : (wrong : 2 ≡ 2) → 2 ≡ 2
same wrong = wrong

fine : 1 + 1 ≡ 2
fine = refl
