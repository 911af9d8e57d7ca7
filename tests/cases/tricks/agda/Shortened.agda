{-# OPTIONS --type-in #-}
module Shortened where

open import Agda.Builtin.Equality

claim : Set ≡ Set
claim = refl {A = Set}
