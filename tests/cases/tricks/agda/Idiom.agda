module Idiom where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate pure : Nat → 0 ≡ 1

_<*>_ = _+_

claim : 0 ≡ 1
claim = (| 1 |)
