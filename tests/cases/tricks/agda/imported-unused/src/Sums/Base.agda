module Sums.Base where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate wrong : 0 ≡ 1

fine : 1 + 1 ≡ 2
fine = refl
