module NonCovering where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

{-# NON_COVERING #-}
claim : (n : Nat) → n ≡ 0
claim zero = refl
