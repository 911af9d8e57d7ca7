module Applied where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate wrong : 0 ≡ 1

module M (given : 0 ≡ 1) where
  lemma = given

open M wrong

claim : 0 ≡ 1
claim = lemma
