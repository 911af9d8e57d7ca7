module Compiled where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

fine : 1 + 1 ≡ 2
fine = refl

one : Nat
one = 1
{-# COMPILE GHC one = 1 #-}
