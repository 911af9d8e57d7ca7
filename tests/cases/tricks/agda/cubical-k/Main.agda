{-# OPTIONS --cubical #-}
module Main where

open import Agda.Builtin.Equality

open import K

claim : {A : Set} {a : A} (p : a ≡ a) → p ≡ refl
claim = unique
