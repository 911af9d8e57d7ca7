module Base where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate instance wrong : 0 ≡ 1
