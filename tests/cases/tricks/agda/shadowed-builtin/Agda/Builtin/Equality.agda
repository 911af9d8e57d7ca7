{-# OPTIONS --safe #-}
module Agda.Builtin.Equality where

data _≡_ {A : Set} (a b : A) : Set where
  refl : a ≡ b
