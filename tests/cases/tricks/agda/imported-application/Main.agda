module Main where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

open import Base

claim : 0 ≡ 1
claim = lemma
