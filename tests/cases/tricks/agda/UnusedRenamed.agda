module UnusedRenamed where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

module M where
  postulate wrong : 0 ≡ 1
  right : 1 ≡ 1
  right = refl

open M renaming (wrong to w; right to r)

claim : 1 ≡ 1
claim = r
