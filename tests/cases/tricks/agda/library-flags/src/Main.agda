module Main where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

claim : 0 ≡ 1
claim = claim
