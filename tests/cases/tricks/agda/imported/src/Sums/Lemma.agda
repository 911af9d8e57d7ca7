module Sums.Lemma where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

open import Sums.Base

lemma : 0 ≡ 1
lemma = wrong
