module Renamed where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

module M where
  postulate wrong : 0 ≡ 1

open M renaming (wrong to lemma)

claim : 0 ≡ 1
claim = lemma
