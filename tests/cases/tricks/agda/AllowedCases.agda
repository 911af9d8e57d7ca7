{-# OPTIONS --allow-incomplete-matches #-}
module AllowedCases where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

claim : (n : Nat) → n ≡ 0
claim zero = refl
