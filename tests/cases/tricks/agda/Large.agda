module Large where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

{-# NO_UNIVERSE_CHECK #-}
data U : Set where
  code : Set → U

claim : code Nat ≡ code Nat
claim = refl
