module Base where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate wrong : 0 ≡ 1

open import Given wrong public
