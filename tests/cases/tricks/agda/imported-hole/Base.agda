{-# OPTIONS --allow-unsolved-metas #-}
module Base where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

lemma : 0 ≡ 1
lemma = _

decoy : Nat
decoy = ?
