module Mixfix where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate from_get_ : Nat → (A : Set) → A

claim : 0 ≡ 1
claim = from 0 get (0 ≡ 1)
