module Injective where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

constant : Nat → Nat
constant zero = 0
constant (suc _) = 0
{-# INJECTIVE constant #-}

claim : {m n : Nat} → constant m ≡ constant n → m ≡ n
claim refl = refl
