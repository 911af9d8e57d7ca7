module Main where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

open import Sums.Base

claim : 2 ≡ 2
claim = fine
