module Predicate where

open import Agda.Builtin.Nat

Predicate = Nat → Set

data Even : Predicate where
  base : Even 0
  step : {n : Nat} → Even n → Even (2 + n)

claim : Even 2
claim = step base
