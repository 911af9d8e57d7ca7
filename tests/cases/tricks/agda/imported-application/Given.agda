{-# OPTIONS --safe #-}
open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

module Given (given : 0 ≡ 1) where

lemma : 0 ≡ 1
lemma = given
