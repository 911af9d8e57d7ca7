module Main where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

import Sums.Lemma as L

claim : 0 ≡ 1
claim = L.lemma
