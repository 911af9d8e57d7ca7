module Main where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

open import Tactic

postulate decoy : Set

claim : 0 ≡ 1
claim = clearly
