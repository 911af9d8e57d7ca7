module HonestMacro where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

open import Agda.Builtin.List
open import Agda.Builtin.Reflection
open import Agda.Builtin.Unit

macro
  by-refl : Term → TC ⊤
  by-refl hole = unify hole (con (quote refl) [])

claim : 1 ≡ 1
claim = by-refl
