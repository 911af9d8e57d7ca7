module Literal where

open import Agda.Builtin.Nat

data ⊥ : Set where

postulate number : Nat → ⊥
{-# BUILTIN FROMNAT number #-}

claim : ⊥
claim = 7
