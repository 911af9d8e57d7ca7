{-# OPTIONS --without-K --exact-split --guardedness #-}
module SafeOptions where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

fine : 1 + 1 ≡ 2
fine = refl
